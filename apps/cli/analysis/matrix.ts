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
}

type Result = Caveated<{ readonly pairs: number }> | Omit<MatrixListing, 'rolledUp'>;

const PAGE_SIZE = 2000;
const SERVER_PAGE_SIZE = 10_000;

export async function runMatrix(options: MatrixOptions): Promise<void> {
  const filter = queryOf(options);
  const remote = await Remote.of(options);
  const result = remote
    ? await fromServer(remote, filter, options)
    : fromState(await readState(options), filter, options);
  warnOfCaveats(result.caveats);
  if ('pairs' in result)
    print(options.output, result, ({ pairs }) => [`${counted(pairs, 'pair')} of workloads with a port open`]);
  else await streamLines(matrixLines(options.output, { ...result, rolledUp: options.by === 'namespace' }));
}

function fromState(state: State, filter: ConnectionQuery, { by, count }: MatrixOptions): Result {
  if (count) return pairCount(state, filter);
  const { connections, ...rest } = matrix(state, { ...filter, by });
  return { ...rest, pages: paged(connections) };
}

async function fromServer(remote: Remote, query: ConnectionQuery, { by, count }: MatrixOptions): Promise<Result> {
  const { port, ...ends } = query;
  if (count) return remote.get('/matrix/count', { ...ends, ...port });
  const pageAt = (cursor?: string): Promise<MatrixPage> =>
    remote.get('/matrix', { ...ends, ...port, by, cursor, limit: SERVER_PAGE_SIZE });
  // The first page comes before any output, so that a refusal leaves none.
  const first = await pageAt();
  async function* pages(): AsyncGenerator<MatrixRow[]> {
    yield first.items;
    for (let page = first; page.nextCursor;) yield (page = await pageAt(page.nextCursor)).items;
  }
  const endpoints = (await remote.all('/endpoints')).map(({ id, kind, pods }) => ({ id, kind, pods }));
  return { endpoints, pages: pages(), caveats: first.caveats };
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
