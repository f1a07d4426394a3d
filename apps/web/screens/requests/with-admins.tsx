import { Button } from '@patternfly/react-core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { useMay, useMe } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { ProseField } from '../../ui/forms.tsx';
import { ButtonLink, Panel } from '../../ui/screen.tsx';
import type { AccessRequest } from './list.tsx';
import { Obstacle, type Plan } from './plan.tsx';

type Outcome = Schemas['AccessAnswer']['outcome'];

const VERBS = { granted: 'Mark as granted', declined: 'Decline', withdrawn: 'Withdraw' };

const ITS_END =
  'This also approves its end. On its date, or when it is given back, Tierline takes back the edit that let it through, with no further review. The next page says what else that would close.';

/** A request that no team's policy could meet. An admin changes the rule as any other, and then answers here. */
export function WithAdmins({ request, plan }: { request: AccessRequest; plan?: Plan }): ReactNode {
  const { cluster, from, to, protocol, port, status, answer, requester } = request;
  const [isOverseer, { user }] = [useMay('oversee'), useMe()];
  const [closing, setClosing] = useState<Outcome>();
  if (status !== 'with-admins') {
    return (
      <Panel title="The answer">
        <p>
          It was {status} by {answer?.by}.
        </p>
        {answer?.text && <p className="tl-prose tl-request-answer">{answer.text}</p>}
      </Panel>
    );
  }
  // Once the first blocking rule is changed, another may still block the flow.
  const blockedBy = plan ? plan.blockedBy : request.blockedBy;
  const stage = plan?.answer ?? 'needs-admin';
  const close = (outcome: Outcome, variant: 'primary' | 'secondary'): ReactNode => (
    <Button variant={variant} onClick={() => setClosing(outcome)}>
      {VERBS[outcome]}
    </Button>
  );
  return (
    <Panel title="With the admins">
      <p>
        {stage === 'needs-admin' && <Obstacle blockedBy={blockedBy} />}
        {stage === 'change' && 'No admin rule stands in the way any more. What is left is for the teams to open.'}
        {stage === 'allowed' && 'The connection is allowed by now, so the request can be marked as granted.'}
      </p>
      {isOverseer && stage === 'needs-admin' && (
        <p className="tl-muted">
          To grant it, put a rule for this flow ahead of that one: an Allow, or a Pass that leaves it to the teams. Come
          back when that change has merged.
        </p>
      )}
      <div className="tl-row">
        {isOverseer && stage === 'needs-admin' && blockedBy?.policy && (
          <ButtonLink to="/clusters/$cluster/editor" params={{ cluster }} search={{ policy: blockedBy.policy }}>
            Edit the policy
          </ButtonLink>
        )}
        {stage === 'change' && (
          <ButtonLink to="/clusters/$cluster/requests/new" params={{ cluster }} search={{ from, to, protocol, port }}>
            Ask the teams
          </ButtonLink>
        )}
        {isOverseer && stage === 'allowed' && close('granted', 'primary')}
        {isOverseer && close('declined', 'secondary')}
        {user === requester && close('withdrawn', 'secondary')}
      </div>
      {closing && <Closing id={request.id} outcome={closing} onClose={() => setClosing(undefined)} />}
    </Panel>
  );
}

function Closing({ id, outcome, onClose }: { id: number; outcome: Outcome; onClose: () => void }): ReactNode {
  const [comment, setComment] = useState('');
  const command = useCommand(
    () => api.POST('/access-requests/{id}/close', { params: { path: { id } }, body: { outcome, comment } }),
    onClose,
  );
  return (
    <Dialog
      title={`${VERBS[outcome]}: request ${id}`}
      description={outcome === 'granted' && ITS_END}
      confirm={VERBS[outcome]}
      danger={outcome === 'declined'}
      command={command}
      onClose={onClose}
    >
      <ProseField
        label={outcome === 'declined' ? 'Why not?' : 'Comment'}
        required={outcome === 'declined'}
        value={comment}
        onChange={setComment}
      />
    </Dialog>
  );
}
