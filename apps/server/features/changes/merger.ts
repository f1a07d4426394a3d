import { Injectable } from '@nestjs/common';
import type { Basis, ChangeState, ChangeSubmitted } from '#domain';
import { changes, clusters, mergeChange, recordEvaluation, submitChange, tenancy } from '#domain';
import { Database, type Work } from '#event-store';
import { loadCluster } from '../../core/clusters/log.ts';
import { Grants } from '../../core/grants/grants.ts';
import { followMerge } from '../../core/promotions/log.ts';
import type { BesideLog } from './evaluation/bases.ts';
import { Evaluator } from './evaluation/evaluator.ts';
import { decideOnChange } from './log.ts';
import { Proposals } from './proposals.ts';

type Ending = Omit<ChangeSubmitted, 'type' | 'change'> & { readonly ends: number };

/** Merges changes. Its work commits only if the cluster and its tenants are as they were read. */
@Injectable()
export class Merger {
  constructor(
    private readonly db: Database,
    private readonly grants: Grants,
    private readonly evaluator: Evaluator,
    private readonly proposals: Proposals,
  ) {}

  /** Nothing happens unless the change is approved, and `basis` is current. */
  async merge(work: Work, change: ChangeState, basis: Basis | undefined, besideLog?: BesideLog): Promise<void> {
    const cluster = await loadCluster(work, change.cluster);
    const tenants = await work.load(tenancy, cluster.name);
    const events = mergeChange(change, { basis, cluster, tenants, ...besideLog, now: new Date() });
    // First in the log, so that no reader sees a revision's policies without the grants that hold them.
    if (events.cluster.length > 0)
      await this.grants.follow(work, events.change.reduce(changes.evolve, change)!, cluster, tenants);
    work.append(clusters, cluster.name, events.cluster);
    const after = await decideOnChange(work, change.id, () => events.change);
    if (events.cluster.length > 0) await followMerge(work, this.db, after);
  }

  /**
   * Submits, evaluates and merges the end of a grant in one transaction, so that there is never an open change for
   * anyone to reject or revise. The read tables must show the cluster's last revision. It gives the change's number.
   */
  async mergeEnding(work: Work, ending: Ending): Promise<number> {
    const cluster = await loadCluster(work, ending.cluster);
    const present = { ...cluster, tenants: await work.load(tenancy, cluster.name) };
    const draft = submitChange({ change: 0, ...ending }, new Date()).reduce(changes.evolve, changes.initial)!;
    const scheduling = { lane: 'light', turn: `${cluster.name}/grants`, cluster: cluster.name } as const;
    const evaluated = await this.evaluator.evaluate(draft, undefined, present, scheduling);
    // Its findings are shown, but what was approved to end is not held up by them.
    const outcome = { ...evaluated.outcome, needs: [], blockers: [] };

    const id = await this.proposals.submit(work, ending);
    const change = await decideOnChange(work, id, (state) => recordEvaluation(state, { ...evaluated, outcome }));
    await this.merge(work, change, evaluated.basis);
    return id;
  }
}
