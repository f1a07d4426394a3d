import type { MatrixPage } from '#contracts';
import {
  byNamespace,
  connectionOf,
  countPairs,
  matrixEndpoint,
  matrixOf,
  query,
  type ConnectionQuery,
  type Connections,
  type Model,
} from '#engine';
import type { SourceOptions } from '../input/options.ts';
import { readPort } from '../input/probes.ts';
import { readModel } from '../input/state.ts';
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

type Listing = Omit<MatrixListing, 'rolledUp'>;

interface Matrix {
  count(): number | Promise<number>;
  list(): Listing | Promise<Listing>;
}

const PAGE_SIZE = 2000;
const SERVER_PAGE_SIZE = 10_000;

export async function runMatrix(options: MatrixOptions): Promise<void> {
  const filter = queryOf(options);
  const remote = await Remote.of(options);
  const matrix = remote
    ? fromServer(remote, filter, options.by)
    : fromModel(await readModel(options), filter, options.by);
  if (options.count) {
    print(options.output, { pairs: await matrix.count() }, ({ pairs }) => [
      `${counted(pairs, 'pair')} of workloads with a port open`,
    ]);
    return;
  }
  const rolledUp = options.by === 'namespace';
  await streamLines(matrixLines(options.output, { ...(await matrix.list()), rolledUp }));
}

function fromModel(model: Model, filter: ConnectionQuery, by: MatrixOptions['by']): Matrix {
  const connections = query(matrixOf(model), filter);
  const { workloads, nodes } = model.topology;
  return {
    count: () => countPairs(connections),
    list: () => ({
      endpoints: [...workloads, ...nodes].map(matrixEndpoint),
      pages: paged(by === 'namespace' ? byNamespace(connections) : listed(connections)),
    }),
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
    count: async () => (await remote.get('/matrix/count', filter)).pairs,
    // The first page comes before any output, so that a refusal leaves none.
    list: async () => ({
      pages: pagesFrom(await pageAt()),
      endpoints: (await remote.all('/endpoints')).map(({ id, kind, pods }) => ({ id, kind, pods })),
    }),
  };
}

function queryOf({ from, to, namespace = [], workload = [], port }: MatrixOptions): ConnectionQuery {
  return { from, to, touching: [...namespace, ...workload], port: port === undefined ? undefined : readPort(port) };
}

function* listed(connections: Connections): Generator<MatrixRow> {
  for (const link of connections) yield connectionOf(link);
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
