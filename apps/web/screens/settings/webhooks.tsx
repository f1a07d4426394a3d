import { Alert, Button, FormGroup } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { get, getAll, useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField, ChoiceField, TextField } from '../../ui/forms.tsx';
import { labelsFor } from '../../ui/labels.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty, Failure } from '../../ui/states.tsx';
import { NamedTable, QueryTable } from '../../ui/table.tsx';
import { counted, Time } from '../../ui/words.tsx';
import { Opener, Removal, useFields } from './parts.tsx';

type NoticeType = Schemas['NoticeType'];

const NOTICES: Record<NoticeType, string> = {
  'change.needs-review': 'A change needs review',
  'change.blocked': 'A change is blocked',
  'change.changes-requested': 'Changes are requested',
  'change.merged': 'A change merges',
  'change.rejected': 'A change is rejected',
  'change.failed': 'A change fails',
  'promotion.stopped': 'A promotion stops',
  'promotion.completed': 'A promotion completes',
  'request.needs-admin': 'An access request needs an admin',
  'grant.ending': 'A granted access will end soon',
  'grant.extension-asked': 'Someone asks to extend a granted access',
  'grant.ended': 'A granted access has ended',
  'export.failed': 'The export to Git fails',
  'drift.began': 'Policies drift',
  'drift.ended': 'Drift ends',
  'guarantee.breached': 'A guarantee is breached in the live cluster',
  'guarantee.restored': 'A breach ends',
  'guarantee.lapsed': 'A guarantee goes with its tenant or namespace',
  'revision.flagged': 'An unreviewed revision is flagged',
};
const EVERY_NOTICE = Object.keys(NOTICES) as NoticeType[];

type Format = Schemas['WebhookFormat'];

const FORMATS: Record<Format, string> = { slack: 'Slack', teams: 'Microsoft Teams', standard: 'Signed JSON' };
const ADDRESSES: Record<Format, string> = {
  slack: 'That of a Slack app’s incoming webhook.',
  teams: 'That of a workflow which posts to a channel when a webhook request is received.',
  standard: 'Where your program takes a POST.',
};

const ResultLabel = labelsFor<Schemas['WebhookDelivery']['status']>({
  pending: ['Pending', 'grey'],
  delivered: ['Delivered', 'green'],
  failed: ['Failed', 'red'],
});

export function Webhooks(): ReactNode {
  const query = useQuery(getAll('/webhooks'));
  return (
    <>
      <Panel
        flush
        title="Webhooks"
        summary="Notices to Slack, Teams or a program, for when a change needs someone, merges or fails, and for when the cluster drifts."
        actions={<Opener words="Add a webhook">{(close) => <NewWebhook onClose={close} />}</Opener>}
      >
        <NamedTable
          label="Webhooks"
          query={query}
          empty={<Empty title="There is no webhook" />}
          columns={{
            Name: ({ name }) => <strong>{name}</strong>,
            'Sent to': ({ origin }) => origin,
            Format: ({ format }) => FORMATS[format],
            Clusters: ({ clusters }) => clusters.join(', ') || 'All',
            Notices: ({ types }) => (types.length === EVERY_NOTICE.length ? 'All' : types.join(', ')),
          }}
          actions={({ name }) => (
            <Removal
              subject={`webhook ${name}`}
              consequence="Notices that it is still owed are dropped."
              remove={() => api.DELETE('/webhooks/{name}', { params: { path: { name } } })}
            />
          )}
        />
      </Panel>
      {query.data?.map((webhook) => (
        <Deliveries key={webhook.name} {...webhook} />
      ))}
    </>
  );
}

function Deliveries({ name, goneAt }: Schemas['Webhook']): ReactNode {
  const query = useQuery({
    ...get('/webhooks/{name}/deliveries', { path: { name }, query: { limit: 5 } }),
    select: (page) => page.items,
  });
  const ping = useCommand(() => api.POST('/webhooks/{name}/pings', { params: { path: { name } } }));
  return (
    <Panel
      flush
      title={`Last notices to ${name}`}
      actions={
        <Button variant="secondary" size="sm" isLoading={ping.isPending} onClick={() => ping.mutate()}>
          Send a test
        </Button>
      }
    >
      <Failure error={ping.error} />
      {goneAt && (
        <Alert isInline variant="warning" component="p" title="The receiver answered 410 Gone">
          It is sent nothing until a test gets through.
        </Alert>
      )}
      <QueryTable
        label={`Last notices to ${name}`}
        query={query}
        empty={<Empty title="None yet" />}
        keyOf={({ id }) => id}
        columns={{
          When: ({ createdAt }) => <Time at={createdAt} />,
          Notice: ({ type }) => <code>{type}</code>,
          Result: ({ status }) => <ResultLabel value={status} compact />,
          Detail: ({ attempts, failure }) => [counted(attempts, 'attempt'), failure].filter(Boolean).join(': '),
        }}
      />
    </Panel>
  );
}

function NewWebhook({ onClose }: { onClose: () => void }): ReactNode {
  const { name: cluster } = useCluster();
  const { fields, bind } = useFields({
    name: '',
    format: 'standard' as Format,
    url: '',
    secretVariable: 'TIERLINE_WEBHOOK_SECRET',
    types: EVERY_NOTICE,
    onlyHere: false,
  });
  const { onlyHere, ...body } = fields;
  const command = useCommand(
    () => api.POST('/webhooks', { body: { ...body, clusters: onlyHere ? [cluster] : [] } }),
    onClose,
  );
  return (
    <Dialog title="Add a webhook" confirm="Add" command={command} onClose={onClose}>
      <TextField label="Name" required {...bind('name')} />
      <ChoiceField label="Format" options={FORMATS} {...bind('format')} />
      <TextField
        label="Address"
        required
        help={`${ADDRESSES[body.format]} It is kept as a secret: only its host is shown again.`}
        input={{ type: 'url', autoComplete: 'off' }}
        {...bind('url')}
      />
      {body.format === 'standard' && (
        <TextField
          label="Secret’s variable"
          required
          help="The variable in the server’s environment that holds the signing secret."
          {...bind('secretVariable')}
        />
      )}
      <FormGroup role="group" fieldId="notices" label="When" isStack>
        {EVERY_NOTICE.map((type) => (
          <CheckField
            key={type}
            label={NOTICES[type]}
            value={body.types.includes(type)}
            onChange={(on) =>
              bind('types').onChange(on ? [...body.types, type] : body.types.filter((it) => it !== type))
            }
          />
        ))}
      </FormGroup>
      <CheckField label={`Only for ${cluster}`} {...bind('onlyHere')} />
    </Dialog>
  );
}
