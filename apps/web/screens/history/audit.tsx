import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { AuditFilter } from '#contracts';
import { API_ROOT, type Schemas } from '../../api/client.ts';
import { get, usePages } from '../../api/queries.ts';
import { integer, stringifySearch, text } from '../../frame/search.ts';
import { useCluster } from '../../api/session.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { bindFields, ChoiceField, Form, TextField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { useSettled } from '../../ui/settled.ts';
import { Empty } from '../../ui/states.tsx';
import { QueryTable } from '../../ui/table.tsx';
import { withCode } from '../../ui/words.tsx';

const DOWNLOADS = { csv: 'CSV', 'json-lines': 'JSON Lines' };

type Filter = Partial<Record<'actor' | 'type' | 'change' | 'since' | 'until', string> & { everywhere: true }>;

export function Audit(): ReactNode {
  const { name } = useCluster();
  const search = useSearch({ from: '/shell/clusters/$cluster/history' });
  const navigate = useNavigate({ from: '/clusters/$cluster/history' });
  // The address lags behind the keyboard. The downloads must not, so they and the table go by what has been typed.
  const [typed, setTyped] = useState<Filter>({ ...search, change: search.change?.toString() });
  const edit = (part: Filter): void => {
    const next = { ...typed, ...part };
    setTyped(next);
    void navigate({
      search: { ...queryOf(next), everywhere: next.everywhere, tab: 'audit' },
      replace: true,
      resetScroll: false,
    });
  };
  const { everywhere } = typed;
  const cluster = everywhere ? undefined : name;
  const filter = { ...queryOf(typed), cluster };
  const entries = usePages('/audit', { query: { ...queryOf(useSettled(typed)), cluster, limit: 50 } });
  return (
    <>
      <Filters cluster={cluster} filter={typed} onEdit={edit} />
      <Panel
        flush
        title="Audit trail"
        actions={Object.entries(DOWNLOADS).map(([format, words]) => (
          <Button
            key={format}
            variant="link"
            size="sm"
            component="a"
            download
            href={`${API_ROOT}/audit/${format}${stringifySearch(filter)}`}
          >
            Download {words}
          </Button>
        ))}
      >
        <QueryTable<Schemas['AuditEntry']>
          label="Audit trail"
          query={entries}
          empty={<Empty title="Nothing matches these filters" />}
          keyOf={(entry) => entry.position}
          columns={{
            'Time (UTC)': ({ at }) => (
              <time dateTime={at} className="tl-muted tl-unbroken">
                {new Date(at).toISOString().slice(0, 19).replace('T', ' ')}
              </time>
            ),
            Who: (entry) => <span className="tl-unbroken">{entry.actor}</span>,
            What: (entry) => withCode(entry.summary),
            ...(everywhere && { Cluster: (entry) => entry.cluster }),
            Change: (entry) =>
              entry.cluster && entry.change && <ChangeLink cluster={entry.cluster} id={entry.change} />,
          }}
        />
      </Panel>
    </>
  );
}

function queryOf({ actor, type, change, since, until }: Filter): Omit<AuditFilter, 'cluster'> {
  return {
    actor: text(actor?.trim()),
    type: text(type),
    change: integer(change),
    since: text(since),
    until: text(until),
  };
}

/** `ChangeApproved` reads as "Change approved". */
function typeWords(type: string): string {
  return type.replaceAll(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

function Filters(props: { cluster?: string; filter: Filter; onEdit: (part: Filter) => void }): ReactNode {
  const { cluster, filter, onEdit } = props;
  const { data } = useQuery(get('/audit/facets', { query: { cluster } }));
  const { actor = '', type = '', change = '', since = '', until = '' } = filter;
  const bind = bindFields({ actor, type, change, since, until }, (part) => onEdit(part));
  const types = [...(data?.types ?? []), type].filter(Boolean);
  return (
    <Form className="tl-filters">
      <ChoiceField
        label="Where"
        options={{ cluster: 'This cluster', everywhere: 'Whole server' }}
        value={filter.everywhere ? 'everywhere' : 'cluster'}
        onChange={(scope) => onEdit({ everywhere: scope === 'everywhere' || undefined })}
      />
      <TextField
        label="Who"
        {...bind('actor')}
        suggestions={data?.actors}
        input={{ placeholder: 'Anyone', maxLength: 128 }}
      />
      <ChoiceField<string>
        label="What"
        options={{ '': 'Anything', ...Object.fromEntries(types.map((it) => [it, typeWords(it)])) }}
        {...bind('type')}
      />
      <TextField label="Change" {...bind('change')} input={{ type: 'number', min: 1 }} />
      <TextField label="From" {...bind('since')} input={{ type: 'date' }} />
      <TextField label="Before" {...bind('until')} input={{ type: 'date' }} />
    </Form>
  );
}
