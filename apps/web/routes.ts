// Every page: its address, the query parameters that it reads, and its screen.
import { createRootRoute, createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { PROTOCOLS } from '#wording';
import { flag, integer, oneOf, searchOf, text, when } from './frame/search.ts';
import { ClusterFrame, Shell } from './frame/shell.tsx';
import { Home } from './screens/onboarding/home.tsx';

const FLOW_FIELDS = { from: text, to: text, protocol: oneOf(...PROTOCOLS), port: integer };
const Review = lazyRouteComponent(() => import('./screens/review/review.tsx'), 'ReviewAtAddress');

const rootRoute = createRootRoute();
/** Everything behind the sign-in. */
const shellRoute = createRoute({ getParentRoute: () => rootRoute, id: 'shell', component: Shell });
const clusterRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: 'clusters/$cluster',
  component: ClusterFrame,
});

// A route that is written inside `addChildren` loses the types of its parameters.
const clusterPages = [
  createRoute({
    getParentRoute: () => clusterRoute,
    path: '/',
    validateSearch: searchOf({ severity: oneOf('error', 'warning', 'info') }),
    component: lazyRouteComponent(() => import('./screens/overview/overview.tsx'), 'Overview'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'changes',
    validateSearch: searchOf({ show: oneOf('open', 'merged', 'flagged', 'all'), mine: flag }),
    component: lazyRouteComponent(() => import('./screens/changes/changes.tsx'), 'Changes'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'changes/$id',
    validateSearch: searchOf({ version: integer }),
    component: Review,
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'editor',
    validateSearch: searchOf({ policy: text, remove: text, revise: integer, namespace: text }),
    component: lazyRouteComponent(() => import('./screens/editor/start.tsx'), 'EditorAtAddress'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'fleet',
    validateSearch: searchOf({
      tab: oneOf('changes', 'policies', 'orders'),
      status: oneOf('under-way', 'stopped', 'completed'),
      clusters: text,
      search: text,
    }),
    component: lazyRouteComponent(() => import('./screens/fleet/fleet.tsx'), 'Fleet'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'drift',
    component: lazyRouteComponent(() => import('./screens/drift/drift.tsx'), 'Drift'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'settings',
    validateSearch: searchOf({ tab: text }),
    component: lazyRouteComponent(() => import('./screens/settings/settings.tsx'), 'Settings'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'history',
    validateSearch: searchOf({
      tab: oneOf('revisions', 'audit'),
      flagged: flag,
      actor: text,
      type: text,
      change: integer,
      since: text,
      until: text,
      everywhere: flag,
    }),
    component: lazyRouteComponent(() => import('./screens/history/history.tsx'), 'History'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'report',
    validateSearch: searchOf({ namespace: text, at: text, direction: oneOf('in', 'out', 'within'), search: text }),
    component: lazyRouteComponent(() => import('./screens/history/report.tsx'), 'Report'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'revisions/$revision',
    validateSearch: searchOf({ against: integer }),
    component: lazyRouteComponent(() => import('./screens/history/revision.tsx'), 'Revision'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'tiers',
    validateSearch: searchOf({
      search: text,
      revision: when,
      policy: text,
      tab: oneOf('words', 'yaml', 'history', 'ovn'),
    }),
    component: lazyRouteComponent(() => import('./screens/tiers/board.tsx'), 'Board'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'matrix',
    // `from` and `to` name the opened cell. It has a window of its own, so that closing it finds the map as it was.
    validateSearch: searchOf({
      ...FLOW_FIELDS,
      revision: when,
      colour: oneOf('verdict', 'tier'),
      fromSearch: text,
      toSearch: text,
      fromOffset: integer,
      toOffset: integer,
      innerFromSearch: text,
      innerToSearch: text,
      innerFromOffset: integer,
      innerToOffset: integer,
    }),
    component: lazyRouteComponent(() => import('./screens/matrix/matrix.tsx'), 'Matrix'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'workloads/$namespace/$name',
    validateSearch: searchOf({ revision: when, search: text }),
    component: lazyRouteComponent(() => import('./screens/workload/workload.tsx'), 'Workload'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'exposure',
    validateSearch: searchOf({ revision: when, search: text }),
    component: lazyRouteComponent(() => import('./screens/exposure/exposure.tsx'), 'Exposure'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'trace',
    validateSearch: searchOf({ ...FLOW_FIELDS, revision: when, blame: flag, seen: integer }),
    component: lazyRouteComponent(() => import('./screens/trace/trace.tsx'), 'Trace'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'traffic',
    validateSearch: searchOf({
      tab: oneOf('seen', 'drops', 'unused', 'disagreements', 'line', 'uploads'),
      namespace: text,
    }),
    component: lazyRouteComponent(() => import('./screens/traffic/traffic.tsx'), 'Traffic'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'traffic/default-deny',
    validateSearch: searchOf({ namespace: text, step: oneOf('seen', 'policies', 'impact'), ingressOnly: flag }),
    component: lazyRouteComponent(() => import('./screens/traffic/default-deny.tsx'), 'DefaultDeny'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'team',
    validateSearch: searchOf({ tenant: text, search: text }),
    component: lazyRouteComponent(() => import('./screens/team/team.tsx'), 'Team'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'requests',
    component: lazyRouteComponent(() => import('./screens/requests/requests.tsx'), 'Requests'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'requests/new',
    validateSearch: searchOf(FLOW_FIELDS),
    component: lazyRouteComponent(() => import('./screens/requests/ask.tsx'), 'Ask'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'requests/templates',
    validateSearch: searchOf({ namespace: text, template: text }),
    component: lazyRouteComponent(() => import('./screens/requests/templates.tsx'), 'Templates'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'requests/grants/$id',
    component: lazyRouteComponent(() => import('./screens/grants/grant.tsx'), 'GrantAtAddress'),
  }),
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'requests/$id',
    component: lazyRouteComponent(() => import('./screens/requests/request.tsx'), 'Request'),
  }),
] as const;

const serverPages = [
  createRoute({ getParentRoute: () => shellRoute, path: '/', component: Home }),
  createRoute({
    getParentRoute: () => shellRoute,
    path: 'new-cluster',
    component: lazyRouteComponent(() => import('./screens/onboarding/new-cluster.tsx'), 'NewCluster'),
  }),
  // For links from the command line and from webhooks, which need not name the cluster.
  createRoute({ getParentRoute: () => shellRoute, path: 'changes/$id', component: Review }),
] as const;

const signIn = createRoute({
  getParentRoute: () => rootRoute,
  path: 'sign-in',
  validateSearch: searchOf({ next: text, error: text }),
  component: lazyRouteComponent(() => import('./screens/sign-in/sign-in.tsx'), 'SignIn'),
});

export const routeTree = rootRoute.addChildren([
  signIn,
  shellRoute.addChildren([...serverPages, clusterRoute.addChildren(clusterPages)]),
]);
