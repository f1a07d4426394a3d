import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { PROTOCOLS } from '#wording';
import { clusterRoute } from '../../frame/routes.ts';
import { flag, integer, oneOf, searchOf, text } from '../../frame/search.ts';

export const FLOW_FIELDS = { from: text, to: text, protocol: oneOf(...PROTOCOLS), port: integer };

export const traceRoutes = [
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'trace',
    validateSearch: searchOf({ ...FLOW_FIELDS, revision: integer, blame: flag }),
    component: lazyRouteComponent(() => import('./trace.tsx'), 'Trace'),
  }),
] as const;
