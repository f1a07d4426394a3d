import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ComponentType, ReactNode } from 'react';
import { type Rule, useMe } from '../../api/session.ts';
import { Screen, Tabbed } from '../../ui/screen.tsx';
import { ApprovalRules } from './approval-rules.tsx';
import { Configuration } from './configuration.tsx';
import { Deletion } from './deletion.tsx';
import { Gates } from './gates.tsx';
import { Git } from './git.tsx';
import { Guarantees } from './guarantees.tsx';
import { Inventory } from './inventory.tsx';
import { Isolation } from './isolation.tsx';
import { LabelRegistry } from './label-registry.tsx';
import { Tenants } from './tenants.tsx';
import { Tokens } from './tokens.tsx';
import { Users } from './users.tsx';
import { Webhooks } from './webhooks.tsx';

const TABS: { key: string; title: string; rule: Rule; Content: ComponentType }[] = [
  { key: 'tenants', title: 'Tenants', rule: 'read', Content: Tenants },
  { key: 'guarantees', title: 'Guarantees', rule: 'read', Content: Guarantees },
  { key: 'isolation', title: 'Isolation', rule: 'read-all', Content: Isolation },
  { key: 'gates', title: 'Gates', rule: 'read-all', Content: Gates },
  { key: 'approval-rules', title: 'Approval rules', rule: 'read-all', Content: ApprovalRules },
  { key: 'labels', title: 'Labels', rule: 'read-all', Content: LabelRegistry },
  { key: 'inventory', title: 'Inventory', rule: 'read-all', Content: Inventory },
  { key: 'git', title: 'Git', rule: 'read-all', Content: Git },
  { key: 'users', title: 'Users', rule: 'read-all', Content: Users },
  { key: 'tokens', title: 'Tokens', rule: 'read', Content: Tokens },
  { key: 'webhooks', title: 'Webhooks', rule: 'administer', Content: Webhooks },
  { key: 'file', title: 'File', rule: 'administer', Content: Configuration },
  { key: 'deletion', title: 'Deletion', rule: 'administer', Content: Deletion },
];

export function Settings(): ReactNode {
  const { rules, clusters } = useMe();
  const { tab } = useSearch({ from: '/shell/clusters/$cluster/settings' });
  const navigate = useNavigate({ from: '/clusters/$cluster/settings' });
  // Users belong to the whole server.
  const tabs = TABS.filter(({ key, rule }) => rules.includes(rule) && !(clusters && key === 'users'));
  const current = tabs.find(({ key }) => key === tab) ?? tabs[0];
  return (
    <Screen title="Settings" summary="Every edit here is recorded in the audit trail.">
      {current && (
        <Tabbed
          label="Settings"
          tabs={Object.fromEntries(tabs.map(({ key, title }) => [key, title]))}
          current={current.key}
          onSelect={(key) => navigate({ search: { tab: key } })}
        >
          <current.Content />
        </Tabbed>
      )}
    </Screen>
  );
}
