import { Controller, StreamableFile } from '@nestjs/common';
import type { Actor } from '#domain';
import { createBackup, Database } from '#event-store';
import { Caller, Route } from '../../core/api/index.ts';
import { Log } from '../../platform/index.ts';

const GZIP = 'application/gzip';

@Controller()
export class BackupController {
  constructor(
    private readonly db: Database,
    private readonly log: Log,
  ) {}

  /** The only way to back up an embedded database while its server runs. */
  @Route('GET /backup', { summary: 'Download a backup of everything', allow: 'administer', produces: GZIP })
  downloadBackup(@Caller() { user }: Actor): StreamableFile {
    this.log.info({ user }, 'Sending a backup');
    const backup = createBackup(this.db).on('error', (err) => this.log.warn({ err }, 'A backup was cut off'));
    return new StreamableFile(backup, { type: GZIP, disposition: 'attachment; filename="tierline-backup.jsonl.gz"' });
  }
}
