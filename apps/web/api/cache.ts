import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { problemOf } from './client.ts';

let leaving = false;

/** A full page load, so that nothing of this session stays in memory. Only one: a second would abort the first. */
export function leaveFor(address: string): void {
  if (!leaving) location.replace(address);
  leaving = true;
}

function leaveIfSignedOut(error: Error): void {
  if (problemOf(error)?.status !== 401 || location.pathname === '/sign-in') return;
  const here = location.pathname + location.search;
  leaveFor(here === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: here })}`);
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: leaveIfSignedOut }),
  mutationCache: new MutationCache({ onError: leaveIfSignedOut }),
  defaultOptions: {
    // The stream of updates says when to fetch again. The server may be on this machine, so fetch even when offline.
    queries: {
      staleTime: 60_000,
      refetchOnWindowFocus: false,
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && problemOf(error)?.status === 503,
    },
    mutations: { networkMode: 'always' },
  },
});
