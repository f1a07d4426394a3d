export interface Service {
  readonly url: string;
  /** Of the present start. */
  readonly pid: number;
  readonly isRunning: boolean;
  start(): Promise<Service>;
  stop(signal?: NodeJS.Signals): Promise<void>;
  remove(): Promise<void>;
}

export interface Postgres extends Service {
  /** What it starts with, as `name=value`. */
  settings: readonly string[];
  readonly data: string;
  startStandby(): Promise<Postgres>;
  takeOver(primary: Postgres): Promise<void>;
}

export interface Disk {
  readonly path: string;
  fill(): Promise<void>;
  free(): Promise<void>;
  remove(): Promise<void>;
}

export function findProgram(name: string): string | undefined;
export function freePort(): Promise<number>;
export function startPostgres(options?: { disk?: Disk; settings?: readonly string[] }): Promise<Postgres>;
export function startPgBouncer(databaseUrl: string, settings?: readonly string[]): Promise<Service>;
export function startRedis(options?: { password?: string; settings?: readonly string[] }): Promise<Service>;
export function startSentinel(name: string, primaryUrl: string): Promise<Service>;
export function mountDisk(megabytes: number, options?: { forPostgres?: boolean }): Promise<Disk>;
export function canMountDisk(): boolean;
