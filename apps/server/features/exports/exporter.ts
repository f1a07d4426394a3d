import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { ExportOutcome, ExportState, GitTarget } from '#domain';
import { clusters, exportTo, gitExports, recordExport } from '#domain';
import { Database, EventStore } from '#event-store';
import { Config, SYSTEM } from '../../platform/index.ts';
import { AbsentNamespaces } from './absent-namespaces.ts';
import { returnMessage } from './announcement.ts';
import { ExportFailure } from './export-failure.ts';
import { ExportedRevisions } from './exported-revisions.ts';
import { readTarget } from './exports.projection.ts';
import { requireOwnFiles } from './first-export.ts';
import { Folder } from './git/folder.ts';
import { forgeOf, repositoryOf } from './git/forge.ts';
import { Repository } from './git/repository.ts';
import { LostExports } from './lost-exports.ts';
import { pushToBranch, requestMerge, returnTo } from './steps.ts';

const LISTED_HAND_EDITS = 100;
const LISTED_BRANCHES = 20;
const MOST_LOST_RACES = 5;

export interface Destination {
  readonly cluster: string;
  /** The revision that set `git`. */
  readonly target: number;
  readonly git: GitTarget;
}

/** Brings a cluster's branch as far as it can go now, and records what came of it. */
@Injectable()
export class Exporter {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: ExportedRevisions,
    private readonly namespaces: AbsentNamespaces,
    private readonly lost: LostExports,
    private readonly config: Config,
  ) {}

  async catchUp(to: Destination): Promise<void> {
    try {
      await this.requireOwnFolder(to);
      const copy = createHash('sha256').update(`${to.cluster} ${to.git.url}`).digest('hex').slice(0, 16);
      const repository = await Repository.open(join(this.config.dataDir, 'git', copy), to.git.url, this.config.git);
      for (let lost = 0; await this.isCurrent(to);) {
        const next = await this.step(to, repository);
        if (next === 'rest') return;
        lost = next === 'again' ? lost + 1 : 0;
        if (lost > MOST_LOST_RACES)
          throw new ExportFailure(`Branch ${to.git.branch} keeps moving ahead of the export.`);
      }
    } catch (error) {
      const cause = error instanceof ExportFailure ? error.message : "An unexpected error. The worker's log has it.";
      await this.record(to, { type: 'ExportFailed', cause });
      throw error;
    }
  }

  private async step(to: Destination, repository: Repository): Promise<'rest' | 'next' | 'again'> {
    const { cluster, git } = to;
    const earlier = await this.stateOf(to);
    const tip = await repository.fetch(git.branch);
    const others = tip ? [] : (await repository.branches()).filter((name) => name !== git.branch);
    const folder = await Folder.at(repository, tip, git.folder);
    // From the log, and on both sides of the fetch: the branch and the state must be of one moment, or this worker
    // would take another's commit for a hand edit, or write an old revision over a new one.
    const state = await this.stateOf(to);
    if (state.exported !== earlier.exported) return 'next';

    const exported = state.exported > 0 ? await this.revisions.files({ cluster, revision: state.exported }) : undefined;
    const edits = exported ? folder.handEdits(exported) : [];
    const inspected = {
      type: 'ExportInspected',
      handEdits: edits.slice(0, LISTED_HAND_EDITS),
      handEditCount: edits.length,
    } as const;

    const replacesLost =
      edits.length > 0 &&
      !git.pullRequests &&
      (await this.lost.isAhead({ cluster, revision: state.exported }, repository, folder));
    const from = state.requested?.revision ?? (exported ? state.exported + 1 : await this.startOf(cluster, folder));
    const owed = await this.owed(cluster, from, state);
    const place = { git, repository, folder, committer: this.config.git.committer, exported };
    if (exported && replacesLost && owed.length === 0) {
      if (await returnTo({ ...place, wanted: exported }, returnMessage(cluster, state.exported))) return 'again';
    }
    const undone = replacesLost ? [] : edits.filter(({ kind }) => kind !== 'added');
    for (const [index, revision] of owed.entries()) {
      const at = { cluster, revision };
      const announced = await this.revisions.announce(at, { ...git, after: state.exported });
      const announcement = { ...announced, undone, replacesLost };
      const step = { ...place, announcement, wanted: await this.revisions.files(at) };
      if (!exported) await requireOwnFiles(this.db, at, await folder.stale(step.wanted));
      const outcome = git.pullRequests
        ? await requestMerge(step, await forgeOf(git, this.config.git), state.requested?.request)
        : await pushToBranch(step);
      if (!outcome) return 'again';
      if (outcome.type !== 'ExportRequested') {
        const createdBeside = others.slice(0, LISTED_BRANCHES);
        await this.record(to, { ...outcome, ...(others.length > 0 && { createdBeside }) });
        return 'next';
      }
      // A closed request would otherwise hold up every later change, even the revert that its closer wants.
      if (outcome.request.state === 'closed' && index < owed.length - 1) continue;
      await this.record(to, outcome);
      break;
    }
    await this.record(to, inspected, state.exported);
    return 'rest';
  }

  /**
   * The next revisions to export. A merge for a namespace that does not exist yet goes as one with the revision that
   * holds it back, so that the branch never has a state which cannot be applied.
   */
  private async owed(cluster: string, from: number, { requested }: ExportState): Promise<number[]> {
    const where = { cluster, revision: { gte: from } };
    const rows = await this.db.export.findMany({ where, orderBy: { revision: 'asc' }, take: 3 });
    if (rows.length > 0) await this.namespaces.review(cluster);
    const owed = new Set<number>();
    for (const { revision } of rows) {
      owed.add(revision === requested?.revision ? revision : await this.revisions.withHoldBack({ cluster, revision }));
    }
    return [...owed].slice(0, 2);
  }

  /**
   * Where a new target starts. It may be the old one under other settings, with a request merged that no poll has seen
   * yet. To start from the last export that is on record would then take that change out of the cluster again.
   */
  private async startOf(cluster: string, folder: Folder): Promise<number> {
    const [first, ...later] = await this.db.export.findMany({ where: { cluster }, orderBy: { revision: 'asc' } });
    if (!first || later.length === 0 || !folder.hasIndex) return 1;
    const recorded = await this.revisions.files({ cluster, revision: first.revision });
    for (const { revision } of later.toReversed()) {
      const files = await this.revisions.files({ cluster, revision });
      if (folder.hasStep(recorded, files) && !folder.hasStep(files, recorded)) return revision;
    }
    return first.revision;
  }

  /** Two clusters in one folder would each delete the other's policies. The one that was there first keeps it. */
  private async requireOwnFolder({ cluster, git }: Destination): Promise<void> {
    const placeOf = (it?: GitTarget): unknown => it && [repositoryOf(it.url), it.branch, it.folder];
    const rows = await this.db.exportTarget.findMany({ where: { git: { not: null } } });
    const sharing = rows.map((row) => ({ cluster: row.cluster, ...readTarget(row) }));
    const rivals = sharing.filter((other) => isDeepStrictEqual(placeOf(other.git), placeOf(git)));
    if (rivals.some((it) => it.cluster === cluster && it.state.exported > 0)) return;
    const other = rivals.find((it) => it.cluster !== cluster);
    if (!other) return;
    throw new ExportFailure(`Cluster ${other.cluster} exports to the same branch and folder. Give this one its own.`);
  }

  private async isCurrent({ cluster, git, target }: Destination): Promise<boolean> {
    const { settings, deleted } = (await this.store.load(clusters, cluster))!;
    if (deleted) return false;
    return isDeepStrictEqual(settings.git, git) && (await this.store.load(gitExports, cluster)).target <= target;
  }

  private async stateOf({ cluster, target }: Destination): Promise<ExportState> {
    return exportTo(await this.store.load(gitExports, cluster), target);
  }

  /** With `whileAt`, only if no later revision has been exported meanwhile. */
  private async record({ cluster, target }: Destination, outcome: ExportOutcome, whileAt?: number): Promise<void> {
    await this.store.decide(SYSTEM, gitExports, cluster, (state) =>
      whileAt !== undefined && exportTo(state, target).exported !== whileAt
        ? []
        : recordExport(state, { ...outcome, cluster, target }),
    );
  }
}
