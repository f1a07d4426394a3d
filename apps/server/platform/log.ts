import { AsyncLocalStorage } from 'node:async_hooks';
import type { LoggerService } from '@nestjs/common';
import { type DestinationStream, destination, type Level, type Logger, pino, stdTimeFunctions } from 'pino';
import type { Config } from './config.ts';

const URL_CREDENTIALS = /(:\/\/)[^\s/"]+@/g;
const SECRET_FIELDS = ['token', 'password', 'secret', 'authorization', 'cookie'];
/** Anything shorter could be a part of any line, and hiding it there would garble the log. */
const SHORTEST_SECRET = 8;
const HIDDEN = '[hidden]';

/** JSON lines on standard error. Pass an error as `{ err }`. */
export class Log {
  readonly debug = this.at('debug');
  readonly info = this.at('info');
  readonly warn = this.at('warn');
  readonly error = this.at('error');
  private readonly scope = new AsyncLocalStorage<object>();
  private readonly logger: Logger;

  constructor({ logLevel, secrets }: Config, output: DestinationStream = destination({ fd: 2, sync: true })) {
    const spellings = secrets
      .filter(({ length }) => length >= SHORTEST_SECRET)
      .map((secret) => JSON.stringify(secret).slice(1, -1));
    const scrub = (line: string): string =>
      spellings.reduce(
        (text, secret) => text.replaceAll(secret, HIDDEN),
        line.replace(URL_CREDENTIALS, `$1${HIDDEN}@`),
      );
    this.logger = pino(
      {
        level: logLevel,
        timestamp: stdTimeFunctions.isoTime,
        formatters: { level: (level) => ({ level }) },
        serializers: { err: describe },
        redact: { paths: SECRET_FIELDS.flatMap((field) => [field, `*.${field}`]), censor: HIDDEN },
        mixin: () => ({ ...this.scope.getStore() }),
        hooks: { streamWrite: scrub },
      },
      output,
    );
  }

  /** Adds `fields` to every line that is logged in the course of `act`. */
  within<T>(fields: object, act: () => T): T {
    return this.scope.run(fields, act);
  }

  private at(level: Level): (fields: object, message: string) => void {
    return (fields, message) => this.logger[level](fields, message);
  }
}

/** Only these fields: libraries hang whole clients and commands on their errors, passwords included. */
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message, stack, code, cause } = error as NodeJS.ErrnoException;
  return {
    type: error.constructor.name,
    message,
    code,
    stack,
    cause: cause === undefined ? undefined : describe(cause),
  };
}

/** Nest reports every module and route as it starts, which is of use only when debugging. */
export function nestLogger(log: Log): LoggerService {
  return {
    log: (message: unknown) => log.debug({}, String(message)),
    warn: (message: unknown) => log.warn({}, String(message)),
    error: (err: unknown) => log.error({ err }, 'Unexpected failure'),
  };
}
