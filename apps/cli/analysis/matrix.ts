import { matrix, pairCount, type Caveated, type State } from '#analysis';
import type { MatrixPage } from '#contracts';
import type { ConnectionQuery } from '#engine';
import type { SourceOptions } from '../input/options.ts';
import { readPort } from '../input/probes.ts';
import { readState, warnOfCaveats } from '../input/state.ts';
import { matrixLines, type MatrixListing, type MatrixRow } from '../render/matrix.ts';
import { print, streamLines } from '../terminal/output.ts';
import { showProgress } from '../terminal/progress.ts';
import { counted } from '../terminal/text.ts';
import { Remote } from './remote.ts';

export interface MatrixOptions extends SourceOptions {
  readonly namespace?: readonly string[];
  readonly workload?: readonly string[];
  readonly from?: readonly string[];
  readonly to?: readonly string[];
  readonly port?: string;
  readonly by: 'workload' | 'namespace';
  readonly count?: boolean;
  readonly output: string;
}

type Count = Caveated<{ readonly pairs: number }>;
type Listing = Omit<MatrixListing, 'rolledUp'>;

interface Matrix {
  count(): Count | Promise<Count>;
  list(): Listing | Promise<Listing>;
}

const PAGE_SIZE = 2000;
const SERVER_PAGE_SIZE = 10_000;

export async function runMatrix(options: MatrixOptions): Promise<void> {
  const filter = queryOf(options);
  const remote = await Remote.of(options);
  const source = remote
    ? fromServer(remote, filter, options.by)
    : fromState(await readState(options), filter, options.by);
  const result = await (options.count ? source.count() : source.list());
  warnOfCaveats(result.caveats);
  if ('pairs' in result)
    print(options.output, result, ({ pairs }) => [`${counted(pairs, 'pair')} of workloads with a port open`]);
  else await streamLines(matrixLines(options.output, { ...result, rolledUp: options.by === 'namespace' }));
}

function fromState(state: State, filter: ConnectionQuery, by: MatrixOptions['by']): Matrix {
  return {
    count: () => pairCount(state, filter),
    list: () => {
      const { connections, ...rest } = matrix(state, { ...filter, by });
      return { ...rest, pages: paged(connections) };
    },
  };
}

function fromServer(remote: Remote, { from, to, touching, port }: ConnectionQuery, by: MatrixOptions['by']): Matrix {
  const filter = { from, to, touching, ...port };
  const pageAt = (cursor?: string): Promise<MatrixPage> =>
    remote.get('/matrix', { ...filter, by, cursor, limit: SERVER_PAGE_SIZE });
  async function* pagesFrom(first: MatrixPage): AsyncGenerator<MatrixRow[]> {
    yield first.items;
    for (let page = first; page.nextCursor;) yield (page = await pageAt(page.nextCursor)).items;
  }
  return {
    count: () => remote.get('/matrix/count', filter),
    // The first page comes before any output, so that a refusal leaves none.
    list: async () => {
      const first = await pageAt();
      const endpoints = (await remote.all('/endpoints')).map(({ id, kind, pods }) => ({ id, kind, pods }));
      return { endpoints, pages: pagesFrom(first), caveats: first.caveats };
    },
  };
}

function queryOf({ from, to, namespace = [], workload = [], port }: MatrixOptions): ConnectionQuery {
  return { from, to, touching: [...namespace, ...workload], port: port === undefined ? undefined : readPort(port) };
}

function* paged(rows: Iterable<MatrixRow>): Generator<MatrixRow[]> {
  let page: MatrixRow[] = [];
  let count = 0;
  for (const row of rows) {
    page.push(row);
    if (++count % 100_000 === 0) showProgress(`Listed ${counted(count, 'connection')}`);
    if (page.length < PAGE_SIZE) continue;
    yield page;
    page = [];
  }
  yield page;
}
