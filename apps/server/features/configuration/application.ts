import type { Actor } from '#domain';
import type { Work } from '#event-store';
import type { Entry } from './entries.ts';
import type { StatedFile } from './file.ts';

export type Subject = Pick<Entry, 'kind' | 'name' | 'cluster'>;

/** One attempt at applying a file. */
export class Application {
  /** What the file lacks, and stays since it is not pruned. */
  readonly kept: Subject[] = [];

  constructor(
    readonly work: Work,
    readonly file: StatedFile,
    readonly caller: Actor,
    private readonly prune: boolean,
  ) {}

  /** Of the things that the server holds, those to remove. Every removal of a whole entry is decided here. */
  surplus(
    { kind, cluster }: Omit<Subject, 'name'>,
    held: readonly { readonly name: string }[],
    stated: readonly { readonly name: string }[],
  ): string[] {
    const wanted = new Set(stated.map(({ name }) => name));
    const names = held.map(({ name }) => name).filter((name) => !wanted.has(name));
    if (this.prune) return names;
    this.kept.push(...names.map((name) => ({ kind, name, cluster })));
    return [];
  }
}
