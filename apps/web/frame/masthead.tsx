import {
  Button,
  Divider,
  DropdownItem,
  Masthead,
  MastheadBrand,
  MastheadContent,
  MastheadMain,
  MastheadToggle,
  PageToggleButton,
} from '@patternfly/react-core';
import ThemeIcon from '@patternfly/react-icons/dist/esm/icons/adjust-icon';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link, useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { leaveFor } from '../api/cache.ts';
import { api, API_ROOT } from '../api/client.ts';
import { getAll } from '../api/queries.ts';
import { Menu } from '../ui/menu.tsx';
import { roleWords, useMay, useMe } from '../api/session.ts';
import { toggleTheme, useDarkTheme } from './theme.ts';
import { Wordmark } from './wordmark.tsx';

export function TopBar({ cluster }: { cluster?: string }): ReactNode {
  const dark = useDarkTheme();
  return (
    <Masthead display={{ default: 'inline' }} className="tl-masthead">
      <MastheadMain>
        {cluster && (
          <MastheadToggle>
            <PageToggleButton isHamburgerButton aria-label="Navigation" />
          </MastheadToggle>
        )}
        <MastheadBrand>
          <Link to="/" aria-label="Tierline">
            <Wordmark />
          </Link>
        </MastheadBrand>
      </MastheadMain>
      <MastheadContent>
        <ClusterSwitcher current={cluster} />
        <span className="tl-grow" />
        <Button
          variant="plain"
          aria-label={dark ? 'Use the light theme' : 'Use the dark theme'}
          icon={<ThemeIcon />}
          onClick={toggleTheme}
        />
        <UserMenu cluster={cluster} />
      </MastheadContent>
    </Masthead>
  );
}

function ClusterSwitcher({ current }: { current?: string }): ReactNode {
  const { data: clusters = [] } = useQuery(getAll('/clusters'));
  const mayCreate = useMay('administer');
  const navigate = useNavigate();
  if (clusters.length === 0) return null;
  return (
    <Menu
      label={
        <>
          <span className="tl-muted tl-wide-only">Cluster: </span>
          {current ?? 'Choose'}
        </>
      }
    >
      {clusters.map(({ name, profile, revision }) => (
        <DropdownItem
          key={name}
          isSelected={name === current}
          description={`${profile}, revision ${revision}`}
          onClick={() => void navigate({ to: '/clusters/$cluster', params: { cluster: name } })}
        >
          {name}
        </DropdownItem>
      ))}
      {mayCreate && (
        <>
          <Divider component="li" />
          <DropdownItem onClick={() => void navigate({ to: '/new-cluster' })}>Add a cluster</DropdownItem>
        </>
      )}
    </Menu>
  );
}

function UserMenu({ cluster }: { cluster?: string }): ReactNode {
  const { user, token, otherRoles } = useMe();
  const navigate = useNavigate();
  const signOut = useMutation({
    mutationFn: () => api.DELETE('/session'),
    onSuccess: () => leaveFor('/sign-in'),
    onError: (error) => alert(`You are still signed in. ${error.message}`),
  });
  return (
    <Menu variant="plainText" position="end" label={user} aria-label={`Signed in as ${user}`}>
      <DropdownItem isDisabled>Role: {roleWords(token)}</DropdownItem>
      {otherRoles.map((role) => (
        <DropdownItem key={role} to={`${API_ROOT}/sign-in/oidc?role=${role}`}>
          Switch to {role}
        </DropdownItem>
      ))}
      {cluster && (
        <DropdownItem
          onClick={() =>
            void navigate({ to: '/clusters/$cluster/settings', params: { cluster }, search: { tab: 'tokens' } })
          }
        >
          Tokens
        </DropdownItem>
      )}
      <DropdownItem onClick={() => signOut.mutate()}>Sign out</DropdownItem>
    </Menu>
  );
}
