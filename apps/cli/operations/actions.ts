import { type Anchor, createBackup, restoreBackup, type Verification, verifyLog } from '#event-store';
import { connect } from '../client/index.ts';
import { EXIT_NEGATIVE } from '../terminal/failure.ts';
import { print } from '../terminal/output.ts';
import { counted, indented, plain } from '../terminal/text.ts';
import { openBackup, requireNew, saveBackup } from './backup-file.ts';

export interface DataOptions {
  readonly data?: string;
  readonly output: string;
}

export interface BackupOptions extends DataOptions {
  readonly online?: boolean;
}

export interface VerifyOptions extends DataOptions {
  readonly anchor?: Anchor;
}

export async function backup(file: string, { online, data, output }: BackupOptions): Promise<void> {
  requireNew(file);
  const bytes = await (online ? download(file) : copy(file, data));
  print(output, { file, bytes }, () => [`Wrote ${plain(file)} (${counted(bytes, 'byte')}).`]);
}

async function download(file: string): Promise<number> {
  return (await connect()).download('/backup', {}, (body) => saveBackup(file, body));
}

async function copy(file: string, data?: string): Promise<number> {
  const { maintenanceConfig, withStorage } = await import('../../server/maintenance.ts');
  return withStorage(maintenanceConfig(data), ({ db }) => saveBackup(file, createBackup(db)));
}

export async function restore(file: string, { data, output }: DataOptions): Promise<void> {
  const { maintenanceConfig, rebuildReadTables, STORED_FORMATS, withStorage } =
    await import('../../server/maintenance.ts');
  const config = maintenanceConfig(data);
  const source = await openBackup(file);
  const restored = await withStorage(
    config,
    async (storage) => {
      const verification = await restoreBackup(storage.db, source, STORED_FORMATS);
      await rebuildReadTables(config, storage);
      return verification;
    },
    { create: true },
  );
  const report = toReport(restored);
  print(output, report, () => [`Restored and verified ${contents(report)}.`, ...anchorLines(report)]);
}

export async function verify({ anchor, data, output }: VerifyOptions): Promise<void> {
  const { BLOB_REFERENCES, maintenanceConfig, withStorage } = await import('../../server/maintenance.ts');
  const config = maintenanceConfig(data);
  const report = toReport(await withStorage(config, ({ db }) => verifyLog(db, anchor, BLOB_REFERENCES)));
  print(output, report, ({ intact, faults }) =>
    intact
      ? [`The log is intact: ${contents(report)}.`, ...anchorLines(report)]
      : [
          'The log has been altered or damaged:',
          ...indented(faults),
          'Keep this database as it is, and restore a backup into another.',
        ],
  );
  if (!report.intact) process.exitCode = EXIT_NEGATIVE;
}

export async function rebuild({ data, output }: DataOptions): Promise<void> {
  const { maintenanceConfig, rebuildReadTables, withStorage } = await import('../../server/maintenance.ts');
  const config = maintenanceConfig(data);
  const events = await withStorage(config, (storage) => rebuildReadTables(config, storage));
  print(output, { events }, () => [`Rebuilt the read tables from ${counted(events, 'event')}.`]);
}

interface Report {
  readonly intact: boolean;
  readonly events: number;
  readonly blobs: number;
  readonly anchor?: string;
  readonly faults: readonly string[];
}

function toReport({ head: { position, hash }, blobs, faults }: Verification): Report {
  const intact = faults.length === 0;
  return {
    intact,
    events: position,
    blobs,
    anchor: intact && position > 0 ? `${position}:${hash}` : undefined,
    faults,
  };
}

function contents({ events, blobs }: Report): string {
  return `${counted(events, 'event')} and ${counted(blobs, 'blob')}`;
}

function anchorLines({ anchor }: Report): string[] {
  return anchor ? [`Anchor: ${anchor}`] : [];
}
