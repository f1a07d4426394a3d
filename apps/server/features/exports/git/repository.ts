import { createHash } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitSettings } from '../../../platform/index.ts';
import { ExportFailure } from '../export-failure.ts';
import { credentialFor } from './credentials.ts';
import { gitIn, type RunGit } from './program.ts';

/** Tells the next fetch what is here already. Nothing else reads it, so workers may race over it. */
const FETCHED = 'refs/fetched';
const DAMAGED =
  /corrupt|(?:bad|missing|not a tree) object|is empty|unable to read|did not send all necessary objects|config\.lock/;

export interface TreeEntry {
  readonly kind: 'file' | 'folder' | 'other';
  readonly id: string;
}

/** By mode. The others are links and submodules. */
const KINDS: Readonly<Record<string, TreeEntry['kind']>> = { '040000': 'folder', '100644': 'file', '100755': 'file' };

export interface NewCommit {
  readonly parent?: string;
  readonly message: string;
  readonly put: ReadonlyMap<string, string>;
  readonly remove: readonly string[];
}

/** The id that Git gives a file with this text. */
export function blobId(text: string): string {
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');
}

/**
 * A remote, through a bare copy that can be deleted at any time. Nothing is ever checked out, so no link in it can be
 * followed and no filter or hook of its can run. Commits are named by their ids, so workers can share the copy.
 */
export class Repository {
  private constructor(
    private readonly git: RunGit,
    private readonly url: string,
    private readonly dir: string,
  ) {}

  static async open(dir: string, url: string, settings: GitSettings): Promise<Repository> {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    const repository = new Repository(gitIn(dir, url, settings, await credentialFor(settings, url)), url, dir);
    await repository.text('init', '--quiet', '--bare', '--template=');
    return repository;
  }

  /** The commit that a branch of the remote is at, if it has the branch. */
  async tipOf(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`;
    const lines = (await this.text('ls-remote', '--heads', '--', this.url, ref)).split('\n');
    return lines.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0];
  }

  /** The same, with its history at hand. */
  async fetch(branch: string): Promise<string | undefined> {
    const tip = await this.tipOf(branch);
    if (!tip || tip === (await this.text('for-each-ref', '--format=%(objectname)', FETCHED))) return tip;
    await this.text('fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', this.url, `refs/heads/${branch}`);
    await this.text('update-ref', FETCHED, tip).catch(() => rm(join(this.dir, `${FETCHED}.lock`), { force: true }));
    return tip;
  }

  async branches(): Promise<string[]> {
    const listing = await this.text('ls-remote', '--heads', '--', this.url);
    return Array.from(listing.matchAll(/\trefs\/heads\/(.+)/g), ([, name]) => name!);
  }

  /** Git refuses unless the branch is still at an ancestor of the commit. That is what keeps workers apart. */
  async push(commit: string, branch: string): Promise<void> {
    await this.text('push', '--quiet', '--', this.url, `${commit}:refs/heads/${branch}`);
  }

  /** Everything at, above and below these paths. */
  async tree(commit: string, paths: readonly string[]): Promise<Map<string, TreeEntry>> {
    const listing = await this.run(['ls-tree', '-r', '-t', '-z', commit, '--', ...paths]);
    const entries = listing.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
    return new Map(Array.from(entries, ([, mode, id, path]) => [path!, { kind: KINDS[mode!] ?? 'other', id: id! }]));
  }

  /** The texts of files, by their ids. */
  async read(ids: readonly string[]): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    if (ids.length === 0) return texts;
    const output = await this.run(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    let start = 0;
    for (const id of ids) {
      const body = output.indexOf('\n', start) + 1;
      const size = Number(output.toString('ascii', start, body).split(' ')[2]);
      texts.set(id, output.toString('utf8', body, body + size));
      start = body + size + 1;
    }
    return texts;
  }

  /** The commit in a history that has this trailer. The same words elsewhere in a message do not count. */
  async findByTrailer(tip: string, key: string, value: string): Promise<string | undefined> {
    const format = `--format=%H%x00%(trailers:key=${key},valueonly,separator=%x00)`;
    const log = await this.text('log', '--fixed-strings', `--grep=${key}: ${value}`, format, tip, '--');
    const commits = log.split('\n').map((line) => line.split('\0'));
    return commits.findLast(([, ...values]) => values.includes(value))?.[0];
  }

  /** When a commit was made, and the value of one of its trailers, which is empty if it has none. */
  async describe(commit: string, key: string): Promise<{ at: Date; trailer: string }> {
    const line = await this.text('log', '-1', `--format=%cI%x00%(trailers:key=${key},valueonly)`, commit, '--');
    const [at, trailer] = line.split('\0');
    return { at: new Date(at!), trailer: trailer! };
  }

  /** The commit on the branch's own line that last changed any of these paths. */
  async lastChangeOf(tip: string, paths: readonly string[]): Promise<string> {
    return this.text('log', '-1', '--first-parent', '--format=%H', tip, '--', ...paths);
  }

  /** Makes a commit that no branch has yet. Whatever it does not name stays as in the parent. */
  async commit({ parent, message, put, remove }: NewCommit, committer: string): Promise<string> {
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
    const commands = [
      'commit refs/new',
      'mark :1',
      `committer ${committer} ${Math.floor(Date.now() / 1000)} +0000`,
      data(message),
      ...(parent ? [`from ${parent}`] : []),
      ...remove.map((path) => `D ${path}`),
      ...Array.from(put, ([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
      '',
      'get-mark :1',
      // With nothing to point at, the ref is never written.
      'reset refs/new',
      '',
      'done\n',
    ];
    return (await this.run(['fast-import', '--quiet', '--done'], commands.join('\n'))).toString().trim();
  }

  private async text(...args: [string, ...string[]]): Promise<string> {
    return (await this.run(args)).toString().trim();
  }

  private async run(...call: Parameters<RunGit>): Promise<Buffer> {
    try {
      return await this.git(...call);
    } catch (error) {
      // A crash can damage the copy. The next attempt then starts from nothing.
      if (error instanceof ExportFailure && DAMAGED.test(error.message)) {
        await rm(this.dir, { recursive: true, force: true });
      }
      throw error;
    }
  }
}
