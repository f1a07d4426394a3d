import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import type { GitStatus } from '#contracts';
import { unknownCluster } from '#domain';
import { Database } from '#event-store';
import { QueryOf } from '../../core/api/index.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { waitingOn } from './delivery.ts';
import { readTarget } from './exports.projection.ts';

export class GetGitStatus extends QueryOf<{ cluster: string }, GitStatus> {}

@QueryHandler(GetGitStatus)
export class GetGitStatusHandler implements IQueryHandler<GetGitStatus> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
  ) {}

  async execute({ cluster }: GetGitStatus): Promise<GitStatus> {
    const { revision } = await this.revisions.existing(cluster);
    const row = await this.db.exportTarget.findUnique({ where: { cluster } });
    if (!row) throw unknownCluster(cluster);
    const { git, state } = readTarget(row);
    const heldBack = await this.revisions.heldBack({ cluster, revision });
    if (!git) return { state: 'off', waiting: 0, handEdits: [], handEditCount: 0, heldBack };

    const last = await this.db.export.findUnique({
      where: { cluster_revision: { cluster, revision: state.exported } },
    });
    const waiting = await this.db.export.count({ where: { cluster, revision: { gt: state.exported } } });
    const { state: held, request, cause } = waitingOn(state, { everything: true });
    return {
      state: waiting === 0 && cause === undefined ? 'up-to-date' : held,
      target: git,
      exported: last ? { revision: last.revision, commit: last.commit!, at: last.at!.toISOString() } : undefined,
      waiting,
      request,
      failure: cause === undefined ? undefined : { cause, since: row.failingSince!.toISOString() },
      createdBeside: state.createdBeside,
      handEdits: [...state.handEdits],
      handEditCount: state.handEditCount,
      heldBack,
    };
  }
}
