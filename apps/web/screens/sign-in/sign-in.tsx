import { Button, Divider } from '@patternfly/react-core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useLocation, useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useEffect, useState } from 'react';
import { api, API_ROOT, type Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { Wordmark } from '../../frame/wordmark.tsx';
import { Form, TextField } from '../../ui/forms.tsx';
import { Failure, Notice } from '../../ui/states.tsx';
import { destination } from './destination.ts';
import './sign-in.css';

const PROVIDER_FAILED = 'The identity provider did not confirm who you are. Try again, or ask an admin.';
const PROVIDER_ERRORS = new Map([
  ['no-role', 'None of your groups has a role in Tierline. Ask an admin to map one.'],
  ['name-taken', 'Your user name belongs to another account here. Ask an admin to remove that user.'],
  ['no-user-name', 'The identity provider gave no usable user name. Ask an admin to check its claims.'],
  [
    'groups-left-out',
    'You are in more groups than the identity provider sends. Your roles are unchanged. Ask an admin to look at the server’s log.',
  ],
  ['sign-in-expired', 'The sign-in took too long, or began in another browser. Try again.'],
  ['no-single-sign-on', 'Single sign-on is not set up on this server. Use a token.'],
]);

export function SignIn(): ReactNode {
  const search = useSearch({ from: '/sign-in' });
  const link = useLocation({ select: ({ hash }) => new URLSearchParams(hash).get('link') });
  const navigate = useNavigate();
  const next = destination(search.next, location.origin);
  const singleSignOn = useQuery(get('/sign-in')).data?.singleSignOn;
  const [token, setToken] = useState('');
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: (body: Schemas['SignIn']) => api.POST('/session', { body }),
    onSuccess: () => location.replace(next),
  });

  useEffect(() => {
    document.title = 'Sign in · Tierline';
    if (!link) return;
    // The link's code must not stay in the browser's history.
    void navigate({ to: '/sign-in', search: true, hash: '', replace: true });
    mutate({ link });
  }, [link, mutate, navigate]);

  return (
    <main className="tl-sign-in">
      <div className="tl-stack">
        <div>
          <h1>
            <Wordmark />
          </h1>
          <p className="tl-muted">Code review for your cluster’s network.</p>
        </div>
        {search.error && <Notice variant="danger" title={PROVIDER_ERRORS.get(search.error) ?? PROVIDER_FAILED} />}
        {singleSignOn && (
          <>
            <Button component="a" isBlock href={`${API_ROOT}/sign-in/oidc?${new URLSearchParams({ next })}`}>
              Continue with single sign-on
            </Button>
            <Divider />
          </>
        )}
        <Form noValidate={false} onSubmit={() => mutate({ token })}>
          <TextField
            label="Token"
            required
            value={token}
            onChange={setToken}
            input={{ type: 'password', autoComplete: 'current-password' }}
            help="The server prints the first admin’s token when it first starts. Admins issue all others."
          />
          <Failure error={error} />
          <Button
            type="submit"
            isBlock
            variant={singleSignOn ? 'secondary' : 'primary'}
            isLoading={isPending || isSuccess}
          >
            Sign in
          </Button>
        </Form>
      </div>
    </main>
  );
}
