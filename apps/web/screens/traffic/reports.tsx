import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { FindField } from '../../ui/find-field.tsx';
import { labelsFor, VerdictLabel } from '../../ui/labels.tsx';
import { PolicyLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Stepwise } from '../../ui/stepwise.tsx';
import { DataTable } from '../../ui/table.tsx';
import { Time } from '../../ui/words.tsx';
import { GrantLink } from '../grants/list.tsx';
import { Deciding, FlowTable, Grounds, Sighting } from './parts.tsx';

interface Props {
  namespace?: string;
}

const OutcomeLabel = labelsFor<Schemas['TrafficItem']['outcome']>({
  allowed: ['Got through', 'green'],
  dropped: ['Dropped', 'red'],
  unknown: ['Tried', 'grey'],
});

const SEEN_COLUMNS = {
  Seen: (item: Schemas['TrafficItem']): ReactNode => <Sighting {...item} />,
  Outcome: ({ outcome, openerUnknown }: Schemas['TrafficItem']): ReactNode => (
    <>
      <OutcomeLabel value={outcome} compact />
      {openerUnknown && <span className="tl-muted tl-small"> Perhaps only replies</span>}
    </>
  ),
};

export function Seen({ namespace: namespaces }: Props): ReactNode {
  const { name: cluster } = useCluster();
  const [search, setSearch] = useState<string>();
  const list = useQuery({
    ...get('/clusters/{cluster}/traffic', { path: { cluster }, query: { namespaces, search } }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={list}>
      {({ items, unresolved, total, traffic }) =>
        traffic.sources.length === 0 ? (
          <Empty title="No traffic has been recorded">
            An admin can upload OVN’s ACL log, or flows from NetObserv or Hubble, or have the agent read them from Loki.
          </Empty>
        ) : (
          <>
            <Grounds traffic={traffic} />
            <Panel
              title="Connections"
              summary="By who opened them, on the port that policy sees."
              flush
              actions={<FindField value={search} onChange={setSearch} />}
            >
              {items.length === 0 ? (
                <Empty title="No such connection was seen" />
              ) : (
                <FlowTable label="Connections" isSearched rows={items} total={total} columns={SEEN_COLUMNS} />
              )}
            </Panel>
            {unresolved.length > 0 && (
              <Panel title="With an unknown end" summary="No workload is known to have had the address then." flush>
                <FlowTable label="With an unknown end" isSearched rows={unresolved} first={10} columns={SEEN_COLUMNS} />
              </Panel>
            )}
          </>
        )
      }
    </Loaded>
  );
}

export function Unused({ namespace: namespaces }: Props): ReactNode {
  const { name: cluster } = useCluster();
  const unused = useQuery(get('/clusters/{cluster}/traffic/unused', { path: { cluster }, query: { namespaces } }));
  return (
    <Loaded query={unused}>
      {({ items, grants, ...grounds }) => (
        <>
          <Grounds {...grounds} />
          <Panel
            title="Rules that no traffic used"
            summary="Candidates for removal. A rare job may still need one."
            flush
          >
            {items.length === 0 ? <Empty title="No rule is known to be unused" /> : <UnusedRules rules={items} />}
          </Panel>
          <Panel title="Grants that no traffic used" flush>
            {grants.length === 0 ? (
              <Empty title="No grant is known to be unused" />
            ) : (
              <FlowTable
                label="Unused grants"
                rows={grants}
                columns={{ Holder: ({ holder }) => holder, Granted: ({ grantedAt }) => <Time at={grantedAt} /> }}
                actions={({ id }) => <GrantLink id={id}>Open grant {id}</GrantLink>}
              />
            )}
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function UnusedRules({ rules }: { rules: readonly Schemas['UnusedRule'][] }): ReactNode {
  const note = ({ observed, wholePolicy, direction, declaredBy }: Schemas['UnusedRule']): string => {
    if (declaredBy) return `${declaredBy} needs it all the same.`;
    if (!observed) return `No ${direction} of its pods was seen at all. Is logging on?`;
    return wholePolicy ? 'No rule of this policy was used.' : '';
  };
  return (
    <Stepwise items={rules} first={50} find={{ of: 'rules', textOf: ({ policy, rule }) => `${policy} ${rule}` }}>
      {(shown) => (
        <DataTable
          label="Unused rules"
          rows={shown}
          keyOf={({ policy, direction, ruleIndex }) => `${policy} ${direction} ${ruleIndex}`}
          columns={{ Policy: ({ policy }) => <PolicyLink id={policy} />, Rule: ({ rule }) => rule, Note: note }}
        />
      )}
    </Stepwise>
  );
}

export function Disagreements({ namespace: namespaces }: Props): ReactNode {
  const { name: cluster } = useCluster();
  const found = useQuery(
    get('/clusters/{cluster}/traffic/disagreements', { path: { cluster }, query: { namespaces } }),
  );
  return (
    <Loaded query={found}>
      {({ items, total, ...grounds }) => (
        <>
          <Grounds {...grounds} />
          <Panel
            title="Where the dataplane did otherwise"
            summary="The cluster has, or then had, other policies or labels than these. If not, the fault is in Tierline."
            flush
          >
            {items.length === 0 ? (
              <Empty title="No disagreement was seen" />
            ) : (
              <FlowTable
                label="Disagreements"
                rows={items}
                total={total}
                columns={{
                  'The dataplane': (it) => (
                    <>
                      <OutcomeLabel value={it.dataplane} compact /> {it.loggedRule && <code>{it.loggedRule}</code>}
                      <div className="tl-small">
                        <Sighting {...it} />
                      </div>
                    </>
                  ),
                  'The policies': ({ verdict, deciding, mergedSince }) => (
                    <>
                      <VerdictLabel value={verdict} compact /> <Deciding deciding={deciding} />
                      {mergedSince && (
                        <div className="tl-muted tl-small">A change has merged since, which may be why.</div>
                      )}
                    </>
                  ),
                }}
              />
            )}
          </Panel>
        </>
      )}
    </Loaded>
  );
}
