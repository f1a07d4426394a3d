import { Button } from '@patternfly/react-core';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { API_ROOT, type Schemas } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { integer, stringifySearch, text } from '../../frame/search.ts';
import { useCluster } from '../../api/session.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { ChoiceField, Form, TextField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { QueryTable } from '../../ui/table.tsx';

const DOWNLOADS = { csv: 'CSV', 'json-lines': 'JSON Lines' };

export function Audit(): ReactNode {
  const { name } = useCluster();
  const { actor, change, since, until, everywhere } = useSearch({ from: '/shell/clusters/$cluster/history' });
  const filter = { cluster: everywhere ? undefined : name, actor, change, since, until };
  const entries = usePages('/audit', { query: { ...filter, limit: 50 } });
  return (
    <>
      <Filters key={stringifySearch(filter)} />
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
            What: (entry) => entry.summary,
            ...(everywhere && { Cluster: (entry) => entry.cluster }),
            Change: (entry) =>
              entry.cluster && entry.change && <ChangeLink cluster={entry.cluster} id={entry.change} />,
          }}
        />
      </Panel>
    </>
  );
}

function Filters(): ReactNode {
  const search = useSearch({ from: '/shell/clusters/$cluster/history' });
  const navigate = useNavigate({ from: '/clusters/$cluster/history' });
  const [actor, setActor] = useState(search.actor ?? '');
  const [change, setChange] = useState(String(search.change ?? ''));
  const [since, setSince] = useState(search.since ?? '');
  const [until, setUntil] = useState(search.until ?? '');
  const [scope, setScope] = useState<'cluster' | 'everywhere'>(search.everywhere ? 'everywhere' : 'cluster');
  return (
    <Form
      className="tl-filters"
      onSubmit={() => {
        void navigate({
          search: {
            tab: 'audit',
            actor: text(actor.trim()),
            change: integer(change),
            since: text(since),
            until: text(until),
            everywhere: scope === 'everywhere' || undefined,
          },
        });
      }}
    >
      <ChoiceField
        label="Where"
        options={{ cluster: 'This cluster', everywhere: 'Whole server' }}
        value={scope}
        onChange={setScope}
      />
      <TextField label="Who" value={actor} onChange={setActor} />
      <TextField label="Change" value={change} onChange={setChange} input={{ type: 'number', min: 1 }} />
      <TextField label="From" value={since} onChange={setSince} input={{ type: 'date' }} />
      <TextField label="Before" value={until} onChange={setUntil} input={{ type: 'date' }} />
      <div>
        <Button type="submit" variant="secondary">
          Filter
        </Button>
      </div>
    </Form>
  );
}
