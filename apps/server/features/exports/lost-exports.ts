import { Injectable } from '@nestjs/common';
import { Storage } from '#event-store';
import type { RevisionRef } from '../../core/revisions/revisions.ts';
import { Projector } from '../../platform/index.ts';
import { EXPORT_TRAILER } from './announcement.ts';
import type { Folder } from './git/folder.ts';
import type { Repository } from './git/repository.ts';

/** A worker may make a commit just before it notices the failover, and its clock may be ahead. */
const LATEST_COMMIT_MS = 60_000;

/** After a failover, Git may hold revisions that the log has lost. */
@Injectable()
export class LostExports {
  constructor(
    private readonly storage: Storage,
    private readonly projector: Projector,
  ) {}

  /**
   * Whether the folder was last written by an export from before a failover, and not by the one on record. Without a
   * failover such a commit is left alone: it may be that of the live server, and this one a trial on its backup.
   */
  async isAhead(exported: RevisionRef, repository: Repository, folder: Folder): Promise<boolean> {
    const failover = await this.storage.lastFailover();
    if (!failover || !folder.hasIndex) return false;
    const commit = await folder.lastChange();
    const { at, trailer } = await repository.describe(commit, EXPORT_TRAILER);
    if (!trailer.startsWith(`${exported.cluster}@`) || +at > +failover + LATEST_COMMIT_MS) return false;
    // A revision that survived must show as owed, or its commit would be taken for a lost one.
    await this.projector.caughtUp();
    const recorded = await this.storage.db.export.findUnique({ where: { cluster_revision: exported } });
    return recorded?.commit !== commit;
  }
}
