import { Nav, NavGroup, NavItem, NavList, PageContext, PageSidebar, PageSidebarBody } from '@patternfly/react-core';
import { Link, useLocation } from '@tanstack/react-router';
import { type ReactNode, use } from 'react';
import { useMe } from '../api/session.ts';

type Section =
  | 'changes'
  | 'fleet'
  | 'editor'
  | 'requests'
  | 'team'
  | 'tiers'
  | 'matrix'
  | 'trace'
  | 'exposure'
  | 'traffic'
  | 'drift'
  | 'history'
  | 'report'
  | 'settings';

export function Navigation({ cluster }: { cluster: string }): ReactNode {
  const { rules, role } = useMe();
  const current = useLocation({ select: ({ pathname }) => pathname.split('/')[3] || undefined });
  const { isMobile, isSidebarOpen, onSidebarToggle } = use(PageContext);

  const item = (title: string, section?: Section): ReactNode => (
    <NavItem isActive={section === current}>
      <Link
        to={section ? `/clusters/$cluster/${section}` : '/clusters/$cluster'}
        params={{ cluster }}
        activeOptions={{ exact: !section, includeSearch: false }}
      >
        {title}
      </Link>
    </NavItem>
  );

  return (
    <PageSidebar>
      <PageSidebarBody>
        {/* In a narrow window it covers the page that was chosen. */}
        <Nav aria-label="Cluster" onSelect={() => isMobile && isSidebarOpen && onSidebarToggle()}>
          <NavList>
            {item('Overview')}
            {role === 'member' && item('My team', 'team')}
          </NavList>
          <NavGroup title="Review">
            {item('Changes', 'changes')}
            {item('Fleet', 'fleet')}
            {item('Access requests', 'requests')}
            {rules.includes('propose') && item('Editor', 'editor')}
          </NavGroup>
          <NavGroup title="Network">
            {item(role === 'member' ? 'Policies' : 'Tier board', 'tiers')}
            {item('Matrix', 'matrix')}
            {item('Trace', 'trace')}
            {item('Exposure', 'exposure')}
            {item('Traffic', 'traffic')}
          </NavGroup>
          <NavGroup title="Cluster">
            {role !== 'member' && item('Teams', 'team')}
            {item('Drift', 'drift')}
            {item('History', 'history')}
            {item('Report', 'report')}
            {item('Settings', 'settings')}
          </NavGroup>
        </Nav>
      </PageSidebarBody>
    </PageSidebar>
  );
}
