import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Screen, Tabbed } from '../../ui/screen.tsx';
import { Differences } from './differences.tsx';
import { Orders } from './orders.tsx';
import { Promotions } from './promotions.tsx';

const TABS = { changes: 'Changes', policies: 'Policies that differ', orders: 'Orders' } as const;
const BODIES = { changes: Promotions, policies: Differences, orders: Orders } as const;

export function Fleet(): ReactNode {
  const { tab = 'changes' } = useSearch({ from: '/shell/clusters/$cluster/fleet' });
  const navigate = useNavigate({ from: '/clusters/$cluster/fleet' });
  const Body = BODIES[tab];
  return (
    <Screen title="Fleet" summary="Where each change has got to, and how the clusters differ.">
      <Tabbed label="Fleet" tabs={TABS} current={tab} onSelect={(chosen) => navigate({ search: { tab: chosen } })}>
        <Body />
      </Tabbed>
    </Screen>
  );
}
