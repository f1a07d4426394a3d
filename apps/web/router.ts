import { createRouter } from '@tanstack/react-router';
import { Crashed, NotFound } from './frame/dead-ends.tsx';
import { parseSearch, stringifySearch } from './frame/search.ts';
import { routeTree } from './routes.ts';
import { Loading } from './ui/states.tsx';

export const router = createRouter({
  routeTree,
  parseSearch,
  stringifySearch,
  defaultPreload: 'intent',
  defaultPendingComponent: Loading,
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NotFound,
  // The same screen for another cluster or change starts afresh, without the last one's half-filled forms.
  defaultRemountDeps: ({ params }) => params,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
