import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Bundle } from '#contracts';
import type { Merge } from '#domain';
import { Database, type Rows } from '#event-store';
import { Analysis } from '../../core/analysis/analysis.ts';
import { Reports } from '../../core/analysis/reports.ts';
import { type RevisionRef, Revisions } from '../../core/revisions/revisions.ts';
import { Config } from '../../platform/index.ts';
import type { Announcement } from './announcement.ts';
import bundleTask from './bundle.task.ts';
import type { Files } from './git/folder.ts';

const CACHE_CHARACTERS = 32_000_000;

/** What a revision puts into Git: its files, and what is said about them. */
@Injectable()
export class ExportedRevisions {
  // Cached, because every poll for hand edits needs the files of the last export.
  private readonly cache = new LRUCache<string, Files>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: (files) => [...files.values()].reduce((size, { length }) => size + length, 0),
  });

  constructor(
    private readonly db: Database,
    private readonly analysis: Analysis,
    private readonly revisions: Revisions,
    private readonly reports: Reports,
    private readonly config: Config,
  ) {}

  async bundle(at: RevisionRef, purpose: 'export' | 'download'): Promise<Pick<Bundle, 'files' | 'heldBack'>> {
    const manifests = await this.revisions.manifests(at, { managed: true });
    const heldBack = await this.revisions.heldBack(at);
    const scheduling = { lane: 'sync', turn: `${purpose}/${at.cluster}` } as const;
    return { files: await this.analysis.run(bundleTask, { manifests, heldBack }, scheduling), heldBack };
  }

  async files(at: RevisionRef): Promise<Files> {
    const key = `${at.cluster}@${at.revision}`;
    const known = this.cache.get(key);
    if (known) return known;
    const bundle = await this.bundle(at, 'export');
    const files = new Map(bundle.files.map(({ path, content }) => [path, content]));
    this.cache.set(key, files);
    return files;
  }

  /** The next revision if that only changes what is held back, and else this one. */
  async withHoldBack({ cluster, revision }: RevisionRef): Promise<number> {
    const next = await this.db.revision.findUnique({ where: { cluster_number: { cluster, number: revision + 1 } } });
    return next?.cause === 'held-back' ? next.number : revision;
  }

  /** `after` is the last revision that the branch has. */
  async announce(
    { cluster, revision }: RevisionRef,
    { folder, after }: { folder: string; after: number },
  ): Promise<Omit<Announcement, 'undone'>> {
    const row = await this.subjectOf({ cluster, revision }, after);
    const merge = (row.merge as Merge | null) ?? undefined;
    const report = row.report ? await this.reports.report(row.report) : undefined;
    const skipped = await this.db.revision.findFirst({
      where: { cluster, number: { gt: after, lt: row.number }, cause: { in: ['adopted', 'merge'] } },
      select: { number: true },
    });
    // The time tells apart two revisions of one number, as after a restore from a backup.
    const mark = createHash('sha256').update(`${row.at.toISOString()} ${folder}`).digest('hex').slice(0, 12);
    const heldBefore = after > 0 ? await this.revisions.heldBack({ cluster, revision: after }) : [];
    const held = await this.revisions.heldBack({ cluster, revision });
    const released = await this.revisions.policies({ cluster, revision }, without(heldBefore, held));
    const { publicUrl } = this.config;
    return {
      cluster,
      revision,
      id: `${cluster}@${revision} ${mark}`,
      adoptedBy: row.cause === 'adopted' ? row.actor : undefined,
      merge,
      impact: report && (await this.reports.impact(report.impact.hash, { everything: true })),
      link: merge && publicUrl && `${publicUrl}/changes/${merge.change}`,
      carriesMore: skipped !== null,
      heldBack: without(held, heldBefore),
      restored: [...released.keys()].sort(),
    };
  }

  /** The revision that a commit is about: its own, or the merge or adoption that goes with its holding back. */
  private async subjectOf({ cluster, revision }: RevisionRef, after: number): Promise<Rows.Revision> {
    const [own, previous] = await this.db.revision.findMany({
      where: { cluster, number: { in: [revision, revision - 1] } },
      orderBy: { number: 'desc' },
    });
    const bringsPolicies = previous && previous.number > after && ['adopted', 'merge'].includes(previous.cause);
    return own!.cause === 'held-back' && bringsPolicies ? previous : own!;
  }
}

function without(list: readonly string[], unwanted: readonly string[]): string[] {
  const left = new Set(unwanted);
  return list.filter((item) => !left.has(item));
}
