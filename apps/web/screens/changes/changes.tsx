import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useCluster, useMay, useMe } from '../../api/session.ts';
import { ChangeList } from '../../ui/change-list.tsx';
import { Choices } from '../../ui/choices.tsx';
import { CheckField } from '../../ui/forms.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { ButtonLink, Screen } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';

const FILTERS = {
  open: { query: { status: 'open' }, none: 'No change is open' },
  merged: { query: { status: 'merged' }, none: 'No change has been merged' },
  flagged: { query: { flagged: 'true' }, none: 'No emergency merge waits for its review' },
  all: { query: {}, none: 'No change has been proposed' },
} as const;

export function Changes(): ReactNode {
  const { name: cluster } = useCluster();
  const { user } = useMe();
  const mayPropose = useMay('propose');
  const { show = 'open', mine } = useSearch({ from: '/shell/clusters/$cluster/changes' });
  const navigate = useNavigate({ from: '/clusters/$cluster/changes' });
  const query = { ...FILTERS[show].query, author: mine && user, limit: 30 };

  return (
    <Screen
      title="Changes"
      summary="Each is reviewed by the connections that it opens and closes."
      actions={
        mayPropose && (
          <ButtonLink to="/clusters/$cluster/editor" params={{ cluster }}>
            Propose a change
          </ButtonLink>
        )
      }
    >
      <div className="tl-panel">
        <div className="tl-panel-head">
          <Choices
            label="Which changes"
            options={{ open: 'Open', merged: 'Merged', flagged: 'Flagged', all: 'All' }}
            value={show}
            onChange={(chosen) => navigate({ search: { show: chosen, mine } })}
          />
          <CheckField
            label="Only mine"
            value={mine ?? false}
            onChange={(checked) => void navigate({ search: { show, mine: checked || undefined } })}
          />
        </div>
        <div className="tl-panel-flush">
          <PagedList
            of="changes"
            path="/clusters/{cluster}/changes"
            params={{ path: { cluster }, query }}
            empty={<Empty title={mine ? 'You have none of these' : FILTERS[show].none} />}
          >
            {(items) => <ChangeList changes={items} />}
          </PagedList>
        </div>
      </div>
    </Screen>
  );
}
