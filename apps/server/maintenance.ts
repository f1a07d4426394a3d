// For the commands that work on the server's database directly.
import { Storage, StorageError } from '#event-store';
import { AppModule } from './app.module.ts';
import { createApplication } from './application.ts';
import { Config, Log, Projector } from './platform/index.ts';

export { STORED_FORMATS } from './core/upcasters.ts';
export { BLOB_REFERENCES } from './features/operations/blob-references.ts';

/** The settings of a command that works on the database. Unlike a server, it must be in no doubt about which. */
export function maintenanceConfig(data?: string): Config {
  const config = new Config({ data });
  if (data !== undefined && config.databaseUrl) {
    throw new StorageError('Both --data and DATABASE_URL name a database. Leave out the one that you do not mean.');
  }
  return config;
}

/** Opens the server's database with no server. A mistyped name must not pass for a server with nothing to back up. */
export async function withStorage<T>(
  config: Config,
  act: (storage: Storage) => Promise<T>,
  { create = false } = {},
): Promise<T> {
  if (!create && !config.databaseUrl && !Storage.existsIn(config.dataDir)) throw noData(config);
  const storage = await Storage.open(config);
  try {
    if (!create && !(await storage.db.event.findFirst())) throw noData(config);
    return await act(storage);
  } finally {
    await storage.close();
  }
}

function noData({ databaseUrl, dataDir }: Config): StorageError {
  return new StorageError(
    databaseUrl
      ? 'There is no Tierline data in the database at DATABASE_URL. Check that it names the right one.'
      : `There is no Tierline data in ${dataDir}. Name its folder with --data, or set DATABASE_URL.`,
  );
}

/** Gives the position that the rebuilt tables have reached. */
export async function rebuildReadTables(config: Config, storage: Storage): Promise<number> {
  const app = await createApplication(AppModule, { config, log: new Log(config), storage });
  try {
    const { projections } = app.get(Projector);
    await storage.db.snapshot.deleteMany();
    await projections.rebuild();
    return (await projections.progress()).position;
  } finally {
    await app.close();
  }
}
