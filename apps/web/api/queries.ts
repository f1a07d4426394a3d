import {
  type InfiniteData,
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
} from '@tanstack/react-query';
import type { Page } from '#contracts';
import type { paths } from '#contracts/api';
import { queryClient } from './cache.ts';
import { answer, api } from './client.ts';

type Operation<Path extends keyof paths> = NonNullable<paths[Path]['get']>;
type ReadPath = { [Path in keyof paths]: paths[Path] extends { get: object } ? Path : never }[keyof paths];
export type Params<Path extends ReadPath> = Operation<Path>['parameters'];
type ParamsArgument<Path extends ReadPath> = object extends Params<Path> ? [Params<Path>?] : [Params<Path>];

export type Answer<Path extends ReadPath> =
  Operation<Path> extends { responses: { 200: { content: { 'application/json': infer Body } } } } ? Body : never;
export type Item<Path extends ReadPath> = Answer<Path> extends { items: (infer One)[] } ? One : never;

/** The lists that the server pages and searches. */
export type SearchablePath = {
  [Path in ReadPath]: 'search' | 'cursor' extends keyof NonNullable<Params<Path>['query']> ? Path : never;
}[ReadPath];

export interface Read<Body> {
  queryKey: readonly unknown[];
  queryFn: (context: { signal: AbortSignal }) => Promise<Body>;
}

// The callers below carry the types, which openapi-fetch cannot work out for a generic path.
function read<Body>(path: ReadPath, params: object | undefined, signal: AbortSignal): Promise<Body> {
  const call = api.GET as (path: string, init: object) => Promise<{ data?: Body }>;
  return answer(call(path, { params, signal }));
}

/** For `useQuery`. */
export function get<Path extends ReadPath>(path: Path, ...[params]: ParamsArgument<Path>): Read<Answer<Path>> {
  return { queryKey: [path, params], queryFn: ({ signal }) => read(path, params, signal) };
}

function withQuery(params: { query?: object } | undefined, more: object): object {
  return { ...params, query: { ...params?.query, ...more } };
}

/** For `useQuery`: the items of every page. */
export function getAll<Path extends ReadPath>(path: Path, ...[params]: ParamsArgument<Path>): Read<Item<Path>[]> {
  return {
    queryKey: [path, params, 'all'],
    async queryFn({ signal }) {
      const items: Item<Path>[] = [];
      let cursor: string | undefined;
      do {
        const page: Page<Item<Path>> = await read(path, withQuery(params, { cursor, limit: 1000 }), signal);
        items.push(...page.items);
        cursor = page.nextCursor;
      } while (cursor);
      return items;
    },
  };
}

function itemsOf<One>({ pages }: InfiniteData<Page<One>>): One[] {
  return pages.flatMap((page) => page.items);
}

/** The items of the pages fetched so far. `<Loaded>` shows them, and fetches the next. */
export function usePages<Path extends ReadPath>(
  path: Path,
  params: Params<Path>,
): UseInfiniteQueryResult<Item<Path>[]> {
  return useInfiniteQuery({
    queryKey: [path, params, 'pages'],
    queryFn: ({ pageParam, signal }) => read<Page<Item<Path>>>(path, withQuery(params, { cursor: pageParam }), signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: itemsOf<Item<Path>>,
    placeholderData: keepPreviousData,
  });
}

/** A call that changes something. Whatever is on the page is fetched again, after a refusal too. */
export function useCommand<Body, Input = void>(
  call: (input: Input) => Promise<{ data?: Body }>,
  onSuccess?: (body: Body, input: Input) => unknown,
): UseMutationResult<Body, Error, Input> {
  return useMutation({
    mutationFn: (input: Input) => answer(call(input)),
    onSuccess: (body, input) => onSuccess?.(body, input),
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
