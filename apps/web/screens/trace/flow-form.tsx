import { Button } from '@patternfly/react-core';
import SwapIcon from '@patternfly/react-icons/dist/esm/icons/exchange-alt-icon';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Flow } from '#engine';
import type { Protocol } from '#manifests';
import { PROTOCOLS } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { bindFields, ChoiceField, Form, TextField } from '../../ui/forms.tsx';
import { useSettled } from '../../ui/settled.ts';
import './flow-form.css';

const SUGGESTIONS = 30;

interface Draft {
  from: string;
  to: string;
  protocol: Protocol;
  port: string;
}

interface Props {
  /** What the page's address says. */
  flow: Partial<Flow>;
  revision?: number;
  words: { from: string; to: string; outside: string; submit: string };
  onSubmit: (flow: Flow) => unknown;
  /** The answer for `flow`. It is hidden while the form says something else, so that it cannot be misread. */
  children: ReactNode;
}

export function FlowForm({ flow, revision, words, onSubmit, children }: Props): ReactNode {
  const { from = '', to = '', protocol = 'TCP', port = '' } = flow;
  const asked: Draft = { from, to, protocol, port: String(port) };
  const address = JSON.stringify(asked);
  const [edited, setEdited] = useState({ address, draft: asked });
  if (edited.address !== address) setEdited({ address, draft: asked });
  const { draft } = edited;
  const edit = (part: Partial<Draft>): void => setEdited({ address, draft: { ...draft, ...part } });
  const bind = bindFields(draft, edit);

  const sources = useEnds(draft.from, revision, false);
  const destinations = useEnds(draft.to, revision, true);
  const declared = destinations.find(({ id }) => id === draft.to)?.ports ?? [];
  const isAsked = JSON.stringify(draft) === address;

  const submit = (): void => {
    const tidy = { ...draft, from: draft.from.trim(), to: draft.to.trim(), port: Number(draft.port) };
    edit({ ...tidy, port: String(tidy.port) });
    onSubmit(tidy);
  };
  return (
    <>
      <Form className="tl-flow-form" noValidate={false} onSubmit={submit}>
        <TextField
          label={words.from}
          {...bind('from')}
          suggestions={sources.map(({ id }) => id)}
          input={{ required: true, placeholder: `namespace/workload or ${words.outside}` }}
        />
        <Button
          variant="plain"
          aria-label="Swap the two ends"
          icon={<SwapIcon />}
          onClick={() => edit({ from: draft.to, to: draft.from })}
        />
        <TextField
          label={words.to}
          {...bind('to')}
          suggestions={destinations.map(({ id }) => id)}
          input={{ required: true, placeholder: `A workload, Service or ${words.outside}` }}
        />
        <ChoiceField label="Protocol" options={PROTOCOLS} {...bind('protocol')} />
        <TextField label="Port" {...bind('port')} input={{ required: true, type: 'number', min: 1, max: 65535 }} />
        <Button type="submit" variant={isAsked && port ? 'secondary' : 'primary'}>
          {words.submit}
        </Button>
        {declared.length > 0 && (
          <div className="tl-row tl-small tl-flow-declared">
            <span className="tl-muted">{draft.to} listens on</span>
            {declared.map((it, index) => (
              <Button
                key={index}
                variant="link"
                isInline
                onClick={() => edit({ protocol: it.protocol, port: String(it.port) })}
              >
                {it.protocol} {it.port}
                {it.name && ` (${it.name})`}
              </Button>
            ))}
          </div>
        )}
      </Form>
      {isAsked && children}
    </>
  );
}

/** The cluster may be too large to list, so the server searches it for what has been typed. */
function useEnds(
  typed: string,
  revision: number | undefined,
  withServices: boolean,
): Pick<Schemas['Endpoint'], 'id' | 'ports'>[] {
  const { name: cluster } = useCluster();
  const search = useSettled(typed.replace(/^service:/, '').slice(0, 200), 200);
  const params = { path: { cluster }, query: { search, revision, limit: SUGGESTIONS } };
  const placeholderData = keepPreviousData;
  const endpoints = useQuery({ ...get('/clusters/{cluster}/endpoints', params), placeholderData });
  const services = useQuery({ ...get('/clusters/{cluster}/services', params), placeholderData, enabled: withServices });
  return [...(endpoints.data?.items ?? []), ...((withServices && services.data?.items) || [])];
}
