import type { Answer, Body, Client, Item, Method, Path, Query } from '../client/index.ts';
import type { SourceOptions } from '../input/options.ts';
import { CommandError } from '../terminal/failure.ts';

type Full<P extends string> = `/clusters/{cluster}${P}`;
type Subpath<M extends Method, P = Path<M>> = P extends Full<infer Rest> ? Rest : never;

/** One revision of a cluster on the server. It is pinned, so that a merge cannot come between two requests. */
export class Remote {
  private constructor(
    private readonly api: Client,
    private readonly path: { cluster: string },
    readonly revision: number,
    private readonly live?: boolean,
  ) {}

  /** Nothing where the command runs on files. */
  static async of({ cluster, revision, live }: SourceOptions): Promise<Remote | undefined> {
    if (cluster !== undefined) return Remote.connect(cluster, revision, live);
    if (live) throw new CommandError('--live needs --cluster. To read a cluster without a server, use --context.');
    if (revision !== undefined) throw new CommandError('--revision needs --cluster: files have no revisions.');
    return undefined;
  }

  static async connect(cluster: string, revision?: number, live?: boolean): Promise<Remote> {
    const api = await (await import('../client/index.ts')).connect();
    const path = { cluster };
    return new Remote(api, path, revision ?? (await api.get('/clusters/{cluster}', { path })).revision, live);
  }

  get<P extends Subpath<'get'>>(subpath: P, query?: Query<Full<P>>): Promise<Answer<'get', Full<P>>> {
    return this.api.get<never>(...this.request(subpath, { query: { ...this.asked, ...query } }));
  }

  all<P extends Subpath<'get'>>(subpath: P, query?: Query<Full<P>>): Promise<Item<Full<P>>[]> {
    return this.api.all(
      ...this.request(subpath, { query: { ...this.asked, limit: 1000, ...query } }),
    ) as Promise<never>;
  }

  post<P extends Subpath<'post'>>(subpath: P, body: Body<'post', Full<P>>): Promise<Answer<'post', Full<P>>> {
    return this.api.post<never>(...this.request(subpath, { body: { ...this.asked, ...(body as object) } }));
  }

  /** The live policies are only ever those of now, so they are not pinned. */
  private get asked(): object {
    return this.live ? { live: true } : { revision: this.revision };
  }

  /** The signatures above have checked the types, which the compiler cannot follow through a generic path. */
  private request(subpath: string, input: object): [never, never] {
    return [`/clusters/{cluster}${subpath}`, { path: this.path, ...input }] as [never, never];
  }
}

/** The most connections that the server lists in one explanation or impact. */
export const MOST_LISTED = 50_000;

/** Reads an option that names paths on files, and one revision with `--cluster`. */
export function revisionOf(option: string, values: readonly string[] | undefined): number | undefined {
  if (values && !/^\d{1,9}$/.test(values.join()))
    throw new CommandError(`With --cluster, ${option} is one revision's number.`);
  return values && Number(values[0]);
}
