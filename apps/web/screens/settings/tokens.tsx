import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { roleWords, useMay, useMe } from '../../api/session.ts';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { PagedTable } from '../../ui/table.tsx';
import { Time } from '../../ui/words.tsx';
import { Opener, Removal } from './parts.tsx';
import { TokenDialog } from './token-dialog.tsx';

export function Tokens(): ReactNode {
  const me = useMe();
  const isAdmin = useMay('administer');
  return (
    <Panel
      flush
      title={isAdmin ? 'Tokens' : 'Your tokens'}
      summary="For signing in, the command line and pipelines. Each carries one role."
      actions={
        <>
          <Opener words="New token for me">{(close) => <TokenDialog onClose={close} />}</Opener>
          {isAdmin && <Opener words="Issue to someone">{(close) => <TokenDialog forOthers onClose={close} />}</Opener>}
        </>
      }
    >
      <PagedTable
        label="Tokens"
        of="tokens"
        path="/tokens"
        params={{ query: { limit: 50 } }}
        empty={<Empty title="No token is active" />}
        keyOf={({ id }) => id}
        columns={{
          User: ({ user }) => <strong>{user}</strong>,
          Role: roleWords,
          Label: ({ id, label }) => [label, id === me.token.id && '(this session)'].filter(Boolean).join(' '),
          Created: ({ createdAt }) => <Time at={createdAt} />,
          Expires: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : 'never'),
        }}
        actions={({ id, user, label }) =>
          (isAdmin || user === me.user) && (
            <Removal
              words="Revoke"
              subject={`${user}’s token${label ? ` “${label}”` : ''}`}
              consequence={
                id === me.token.id
                  ? 'You are signed in with it, so this signs you out.'
                  : 'It stops working at once, and so do its sessions.'
              }
              remove={() => api.DELETE('/tokens/{id}', { params: { path: { id } } })}
            />
          )
        }
      />
    </Panel>
  );
}
