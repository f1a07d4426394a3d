import { Button } from '@patternfly/react-core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { ReportQuery } from '#contracts';
import { NO_RULE, openedByWords, readingNotes, reasonWords, reportedPorts } from '#wording';
import { directionWords, REPORT_DIRECTIONS, scopeWords, sinceWords } from '#wording';
import { API_ROOT, type Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { stringifySearch } from '../../frame/search.ts';
import { AddressField } from '../../ui/address-field.tsx';
import { AttributedRule, OriginLink } from '../../ui/attributed-rule.tsx';
import { Caveats } from '../../ui/caveats.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { EndpointLink } from '../../ui/links.tsx';
import { NamespacePicker, useSomeNamespaces } from '../../ui/namespace-picker.tsx';
import { Panel, Screen, Tabbed } from '../../ui/screen.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { DataTable } from '../../ui/table.tsx';
import { counted, number } from '../../ui/words.tsx';

type Row = Schemas['ReportedConnection'];
type Asked = Pick<ReportQuery, 'namespace' | 'at' | 'direction' | 'search'>;

const PAGE = 100;
const DOWNLOADS = { '/html': 'Printable file', '/csv': 'CSV', '': 'JSON' };

export function Report(): ReactNode {
  const { name: cluster } = useCluster();
  const { namespace: chosen, at, direction = 'in', search } = useSearch({ from: '/shell/clusters/$cluster/report' });
  const navigate = useNavigate({ from: '/clusters/$cluster/report' });
  const set = (part: Partial<Asked>): Promise<void> =>
    navigate({ search: (old) => ({ ...old, ...part }), replace: true, resetScroll: false });
  const some = useSomeNamespaces().data;
  const namespace = chosen ?? (some?.length === 1 ? some[0] : undefined);
  return (
    <Screen
      title="Report"
      summary="What reaches a namespace and what it reaches: by which rule, who approved that, and since when."
    >
      <div className="tl-spread">
        <div className="tl-row">
          <NamespacePicker value={namespace} onChange={(name) => set({ namespace: name })} />
          <div className="tl-inline-field">
            <AddressField
              label="At the end of (UTC)"
              value={at}
              onChange={(day) => set({ at: day })}
              input={{ type: 'date' }}
            />
          </div>
        </div>
        {namespace && (
          <div className="tl-row" role="group" aria-label="Download the whole report">
            {Object.entries(DOWNLOADS).map(([format, words]) => (
              <Button
                key={format}
                variant="secondary"
                component="a"
                download={format ? '' : `${cluster}-${namespace}.json`}
                href={`${API_ROOT}/clusters/${cluster}/report${format}${stringifySearch({ namespace, at })}`}
              >
                {words}
              </Button>
            ))}
          </div>
        )}
      </div>
      {namespace ? (
        <Tabbed
          label="Direction"
          tabs={Object.fromEntries(REPORT_DIRECTIONS.map((it) => [it, directionWords(it, namespace)]))}
          current={direction}
          onSelect={(way) => set({ direction: way as Asked['direction'] })}
        >
          <Part
            key={`${namespace} ${at}`}
            asked={{ namespace, at, direction, search }}
            onFind={(text) => set({ search: text })}
          />
        </Tabbed>
      ) : (
        <Empty title="Choose a namespace" />
      )}
    </Screen>
  );
}

function Part({ asked, onFind }: { asked: Asked; onFind: (search: string | undefined) => unknown }): ReactNode {
  const { name: cluster } = useCluster();
  const [limit, setLimit] = useState(PAGE);
  const query = useQuery({
    ...get('/clusters/{cluster}/report', { path: { cluster }, query: { ...asked, limit } }),
    placeholderData: keepPreviousData,
  });
  const report = query.data;
  // Each request searches the history once, so the list grows by asking for more of it, and not page by page.
  const more = {
    hasNextPage: report?.truncated,
    isFetchingNextPage: query.isPlaceholderData,
    fetchNextPage: () => setLimit(limit * 2),
  };
  const pairs = report && `${report.truncated ? `${number(report.listed)} of ` : ''}${counted(report.total, 'pair')}`;
  return (
    <>
      <Caveats caveats={report?.caveats} />
      {report?.searchUnfinished && (
        <Notice variant="warning" title="The search of the history ran out of time, so some dates say “or earlier”">
          Find fewer connections, or run <code>tierline report</code> with <code>--search-seconds</code>.
        </Notice>
      )}
      <Panel
        flush
        title={pairs ?? 'Connections'}
        summary={report && scopeWords(report)}
        actions={<FindField placeholder="Either end" value={asked.search} onChange={onFind} />}
      >
        <Loaded query={{ ...query, ...more }}>
          {(shown) =>
            shown.total > 0 ? (
              <Connections {...shown} />
            ) : (
              <Empty title={shown.search ? 'Nothing matches' : 'Nothing'} />
            )
          }
        </Loaded>
      </Panel>
      {report && <p className="tl-muted tl-small">{readingNotes(report).join(' ')}</p>}
    </>
  );
}

function Connections({ connections, revision }: Schemas['NamespaceReport']): ReactNode {
  const end = (id: string): ReactNode => (
    <span className="tl-unbroken">
      <EndpointLink id={id} revision={revision} />
    </span>
  );
  const side = (rules: Row['egress']): ReactNode =>
    rules.length > 0 ? (
      rules.map((rule, index) => <AttributedRule key={index} rule={rule} revision={revision} />)
    ) : (
      <span className="tl-muted">{NO_RULE}</span>
    );
  return (
    <DataTable<Row>
      label="Connections"
      rows={connections}
      keyOf={(row) => [row.from, row.to, reportedPorts(row)].join()}
      columns={{
        From: ({ from }) => end(from),
        To: ({ to }) => end(to),
        Ports: (row) => (
          <>
            {reportedPorts(row)}
            <div className={`tl-small ${row.uncertain ? 'tl-warning' : 'tl-muted'}`}>{reasonWords(row)}</div>
          </>
        ),
        'Egress rule': ({ egress }) => side(egress),
        'Ingress rule': ({ ingress }) => side(ingress),
        'Open since': (row) =>
          row.since && (
            <>
              <time dateTime={row.since.at}>{sinceWords(row)}</time>
              <div className="tl-muted tl-small">
                {row.since.orEarlier ? openedByWords(row) : <OriginLink origin={row.since} />}
              </div>
            </>
          ),
      }}
    />
  );
}
