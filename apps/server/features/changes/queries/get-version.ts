import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { ChangeVersion, Impact, PolicyEdit, VersionDifference } from '#contracts';
import {
  type Actor,
  type ChangeEvent,
  changes,
  type ChangeState,
  Refusal,
  type Scope,
  scopeOf,
  wholeContent,
} from '#domain';
import { EventStore } from '#event-store';
import { seesPolicy } from '../../../core/access/disclosure.ts';
import { viewOf } from '../../../core/access/involvement.ts';
import { Analysis } from '../../../core/analysis/analysis.ts';
import impactTask from '../../../core/analysis/impact.task.ts';
import { schedulingOf } from '../../../core/analysis/revision-queries.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { requireView } from '../actions.ts';
import { unknownChange } from '../log.ts';
import { potentialWithout } from './potential-difference.ts';
import { editViews } from './summary.ts';

/** One version of a change, and how it differs from another. */
export class GetChangeVersion extends Query<ChangeVersion> {
  constructor(
    readonly caller: Actor,
    readonly id: number,
    readonly version: number,
    readonly since?: number,
  ) {
    super();
  }
}

interface Version {
  /** The change as it last was in this version. */
  readonly state: ChangeState;
  readonly by: string;
  readonly at: Date;
}

@QueryHandler(GetChangeVersion)
export class GetChangeVersionHandler implements IQueryHandler<GetChangeVersion> {
  constructor(
    private readonly store: EventStore,
    private readonly reports: Reports,
    private readonly analysis: Analysis,
  ) {}

  async execute({ caller, id, version, since }: GetChangeVersion): Promise<ChangeVersion> {
    const all = await this.versionsOf(id);
    const last = all.at(-1);
    if (!last) throw unknownChange(id);
    requireView(caller, last.state, 'part');
    // An earlier version may have been about another tenant's policies alone.
    const visible = all.filter(({ state }) => ['whole', 'part'].includes(viewOf(caller, state) ?? ''));
    const numbered = (number: number): Version => {
      const found = visible.find(({ state }) => state.version === number);
      if (found) return found;
      const remedy = `Choose from ${visible.map(({ state }) => state.version).join(', ')}.`;
      throw new Refusal(
        'not-found',
        'unknown-version',
        `Change ${id} has no version ${number} that you may see.`,
        remedy,
      );
    };
    const shown = await this.view(caller, numbered(version));
    const other = since === undefined ? visible.findLast(({ state }) => state.version < version) : numbered(since);
    return { ...shown, difference: other && differenceOf(await this.view(caller, other), shown) };
  }

  /** From the log, which has had every version since the first release. */
  private async versionsOf(id: number): Promise<Version[]> {
    const versions: Version[] = [];
    let state: ChangeState | undefined;
    for (const { event, at } of await this.store.readStream<ChangeEvent>(changes, String(id))) {
      state = changes.evolve(state, event)!;
      versions[state.version - 1] = { by: state.authors.at(-1)!.user, at, ...versions[state.version - 1], state };
    }
    return versions;
  }

  private async view(caller: Actor, { state, by, at }: Version): Promise<ChangeVersion> {
    const { id, cluster, version, proposal } = state;
    const { title, description, expiresAt } = proposal;
    const scope = scopeOf(caller, cluster);
    const content = await this.reports.content(proposal.content);
    const edits = editViews({ content, edits: proposal.edits.filter(({ policy }) => seesPolicy(scope, policy)) });
    const impact = await this.impactOf(caller, scope, state);
    return { change: id, version, by, at: at.toISOString(), title, description, expiresAt, edits, impact };
  }

  private async impactOf(caller: Actor, scope: Scope, state: ChangeState): Promise<Impact | undefined> {
    const { cluster, evaluation } = state;
    if (!evaluation?.report) return undefined;
    const { findings, impact } = await this.reports.report(evaluation.report);
    if (findings.some(({ rule }) => rule === 'invalid-manifest')) return undefined;
    const { put, delete: deleted } = await this.reports.content(wholeContent(state));
    const source = { from: { cluster, revision: evaluation.revision }, edit: { put, delete: deleted } };
    if (evaluation.potential) return this.reports.impact(impact.hash, scope, source);
    // Version 0.1.0 recorded no potential.
    return this.analysis.run(impactTask, { ...source, scope }, schedulingOf('light', { caller, cluster }));
  }
}

function differenceOf(then: ChangeVersion, now: ChangeVersion): VersionDifference {
  const fields = (['title', 'description', 'expiresAt'] as const)
    .map((field) => ({ field, before: then[field] ?? '', after: now[field] ?? '' }))
    .filter(({ before, after }) => before !== after);
  const [old, next] = [then, now].map(({ impact }) => impact && (impact.potential ?? { opened: [], closed: [] }));
  return {
    since: then.version,
    fields,
    edits: editsBetween(then.edits, now.edits),
    potential: old && next && { added: potentialWithout(next, old), dropped: potentialWithout(old, next) },
  };
}

function editsBetween(then: readonly PolicyEdit[], now: readonly PolicyEdit[]): PolicyEdit[] {
  const ids = [...new Set([...then, ...now].map(({ policy }) => policy))].sort();
  return ids.flatMap((policy): PolicyEdit | [] => {
    const [old, next] = [then, now].map((edits) => edits.find((edit) => edit.policy === policy));
    // A version that does not edit a policy leaves it as it is.
    const [before, after] = [old ? old.after : next?.before, next ? next.after : old?.before];
    if (before === after && !old?.handover === !next?.handover) return [];
    const isGone = next ? next.action === 'delete' : after === undefined;
    const put = before === undefined ? 'create' : 'update';
    return { policy, action: isGone ? 'delete' : put, before, after, handover: next?.handover };
  });
}
