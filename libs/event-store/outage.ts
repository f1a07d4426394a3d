import { describeError } from './errors.ts';

interface Failure {
  readonly meta?: { readonly driverAdapterError?: Failure };
  readonly cause?: { readonly kind?: string; readonly originalCode?: string };
  readonly code?: string;
}

/** Why the database cannot do its work just now. None of these says anything about the statement that met it. */
export type Outage = 'unreachable' | 'read-only' | 'full';

const PRISMA_KINDS = ['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout', 'TooManyConnections'];
/** Connection exceptions, too many connections, and a server that is shutting down or starting up. */
const UNREACHABLE_STATES = /^(08|53300|57P0[123])/;
const DISK_FULL = '53100';
const READ_ONLY = '25006';
/** `pg` gives these no code. */
const PG_MESSAGES =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect|timeout expired|Query read timeout)/;

export class DatabaseOutage extends Error {}

/** For an error straight from `pg`. Only there is it known that a failed system call was one to the database. */
export function isConnectionFailure(error: unknown): boolean {
  const { syscall, code } = error as NodeJS.ErrnoException;
  // A proxy with no database behind it may hang up during the TLS handshake, which Node reports with no system call.
  return (
    error instanceof AggregateError ||
    syscall !== undefined ||
    code === 'ECONNRESET' ||
    outageOf(error) === 'unreachable'
  );
}

export function asOutage(error: unknown): never {
  throw isConnectionFailure(error) ? new DatabaseOutage(describeError(error), { cause: error }) : error;
}

export function outageOf(error: unknown): Outage | undefined {
  if (error instanceof DatabaseOutage) return 'unreachable';
  if (!(error instanceof Error)) return undefined;
  const failure = error as Failure;
  const { kind = '', originalCode: state = failure.code ?? '' } =
    (failure.meta?.driverAdapterError ?? failure).cause ?? {};
  if (state === DISK_FULL) return 'full';
  if (state === READ_ONLY) return 'read-only';
  const isAway = PRISMA_KINDS.includes(kind) || UNREACHABLE_STATES.test(state) || PG_MESSAGES.test(error.message);
  return isAway ? 'unreachable' : undefined;
}
