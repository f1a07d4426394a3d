import { Button, DropdownItem } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { Menu } from '../../ui/menu.tsx';
import { ButtonLink } from '../../ui/screen.tsx';
import { ACTION_WORDING, type Intent } from './action-dialog.tsx';

interface Props {
  change: Schemas['Change'];
  /** The server has another version than the one on the page. */
  moved: boolean;
  onChoose: (intent: Intent) => void;
}

const BUTTONS = [
  ['approve', 'primary'],
  ['emergency-review', 'primary'],
  ['evaluate', 'secondary'],
  ['request-changes', 'secondary'],
  ['revert', 'secondary'],
] as const;
const IN_THE_MENU = ['withdraw', 'reject', 'emergency-merge'] as const;

/** The server says which actions are open to this reader. */
export function Actions({
  change: { id, cluster, actions, status, related, conflicts },
  moved,
  onChoose,
}: Props): ReactNode {
  const rest = IN_THE_MENU.filter((action) => actions.includes(action));
  const hasRevert = related.some(({ relation }) => relation === 'revert');
  return (
    <>
      {BUTTONS.filter(([action]) => actions.includes(action) && !(action === 'revert' && hasRevert)).map(
        ([action, variant]) => (
          <Button
            key={action}
            variant={variant}
            isDisabled={moved && action === 'approve'}
            onClick={() => onChoose({ action })}
          >
            {ACTION_WORDING[action].name}
          </Button>
        ),
      )}
      {actions.includes('revise') && (
        <ButtonLink
          variant={
            status === 'blocked' && conflicts.length === 0 && !actions.includes('approve') ? 'primary' : 'secondary'
          }
          to="/clusters/$cluster/editor"
          params={{ cluster }}
          search={{ revise: id }}
        >
          Revise
        </ButtonLink>
      )}
      {rest.length > 0 && (
        <Menu label="More" position="end">
          {rest.map((action) => (
            <DropdownItem
              key={action}
              isDanger={action === 'emergency-merge'}
              isDisabled={moved && action === 'emergency-merge'}
              onClick={() => onChoose({ action })}
            >
              {ACTION_WORDING[action].name}
            </DropdownItem>
          ))}
        </Menu>
      )}
    </>
  );
}

export function WaiveButton({ change, finding, moved, onChoose }: Props & { finding: Schemas['Finding'] }): ReactNode {
  if (finding.severity !== 'error' || finding.waiver) return null;
  if (!finding.waivable) return <p className="tl-muted tl-small">This finding cannot be waived.</p>;
  if (!change.actions.includes('waive')) return null;
  return (
    <div>
      <Button variant="secondary" size="sm" isDisabled={moved} onClick={() => onChoose({ action: 'waive', finding })}>
        Waive
      </Button>
    </div>
  );
}
