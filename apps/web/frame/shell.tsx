import { Banner, Page, SkipToContent } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Outlet, useLocation, useParams } from '@tanstack/react-router';
import { type ReactNode, useEffect, useState } from 'react';
import { leaveFor } from '../api/cache.ts';
import { problemOf } from '../api/client.ts';
import { useLiveUpdates } from '../api/live.ts';
import { get } from '../api/queries.ts';
import { Screen } from '../ui/screen.tsx';
import { Failure, Loading } from '../ui/states.tsx';
import { TopBar } from './masthead.tsx';
import { Navigation } from './navigation.tsx';
import { ClusterContext, MeContext } from '../api/session.ts';
import { remember } from './storage.ts';

const MAIN = 'main';

export function Shell(): ReactNode {
  const { data: me, error, refetch } = useQuery(get('/me'));
  // Tabs share one cookie. After a sign-in in another, this one must not go on with the last user's pages and forms.
  const identity = me && `${me.user} ${me.role}`;
  const [first, setFirst] = useState(identity);
  if (first === undefined && identity !== undefined) setFirst(identity);
  const isAnother = first !== undefined && identity !== first;
  useEffect(() => {
    if (isAnother) leaveFor('/');
  }, [isAnother]);

  if (isAnother) return <Loading />;
  if (me) {
    return (
      <MeContext value={me}>
        <SignedIn />
      </MeContext>
    );
  }
  // After a 401 the browser is already on its way to the sign-in.
  if (!error || problemOf(error)?.status === 401) return <Loading />;
  return <Failure error={error} onRetry={refetch} />;
}

function SignedIn(): ReactNode {
  const { cluster } = useParams({ strict: false });
  const connected = useLiveUpdates();
  const pathname = useLocation({ select: (place) => place.pathname });

  // The page scrolls inside its main element, which the router does not reset.
  useEffect(() => {
    document.getElementById(MAIN)?.scrollTo(0, 0);
  }, [pathname]);

  return (
    <Page
      isManagedSidebar
      isContentFilled
      mainContainerId={MAIN}
      masthead={<TopBar cluster={cluster} />}
      sidebar={cluster ? <Navigation cluster={cluster} /> : null}
      skipToContent={
        <SkipToContent
          href={`#${MAIN}`}
          onClick={(event) => {
            event.preventDefault();
            document.getElementById(MAIN)?.focus();
          }}
        >
          Skip to content
        </SkipToContent>
      }
    >
      {!connected && (
        <Banner status="warning" role="status" isSticky>
          The server cannot be reached, so this page may be out of date. Reconnecting…
        </Banner>
      )}
      <Outlet />
    </Page>
  );
}

export function ClusterFrame(): ReactNode {
  const { cluster } = useParams({ from: '/shell/clusters/$cluster' });
  const { data, error, refetch } = useQuery(get('/clusters/{cluster}', { path: { cluster } }));
  useEffect(() => {
    if (data) remember('cluster', data.name);
  }, [data]);

  if (data) {
    return (
      <ClusterContext value={data}>
        <Outlet />
      </ClusterContext>
    );
  }
  if (!error) return <Loading />;
  return (
    <Screen title={cluster}>
      <Failure error={error} onRetry={refetch} />
    </Screen>
  );
}
