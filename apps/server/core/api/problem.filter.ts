import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Problem } from '#contracts';
import { Refusal, type RefusalKind } from '#domain';
import { IdempotencyKeyReused, type Outage, outageOf, StreamContended, UnstorableText } from '#event-store';
import { InputError } from '#manifests';
import { Log, ReadTablesBehind } from '../../platform/index.ts';
import { MIB } from './route.ts';
import { LocatedRefusal } from './validation.ts';

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  'rate-limited': 429,
  unavailable: 503,
};

const RETRY = 'A command keeps its Idempotency-Key when it is sent again.';
const STORE_ERRORS = [
  { type: IdempotencyKeyReused, status: 422, remedy: 'Only a retry of the same command may repeat a key.' },
  { type: UnstorableText, status: 400, remedy: 'Send text as UTF-8.' },
  { type: StreamContended, status: 503, remedy: RETRY },
  { type: ReadTablesBehind, status: 503, remedy: RETRY },
];

type Explanation = Omit<Problem, 'title' | 'requestId'>;

const OUTAGES: Record<Outage, Omit<Explanation, 'status'>> = {
  unreachable: { code: 'database-unavailable', detail: 'The database cannot be reached just now.', remedy: RETRY },
  'read-only': { code: 'database-unavailable', detail: 'The database takes no writes just now.', remedy: RETRY },
  full: {
    code: 'disk-full',
    detail: "The database's disk is full.",
    remedy: `Try again once an operator has made room. ${RETRY}`,
  },
};

const FAILURE: Explanation = {
  status: 500,
  code: 'internal-error',
  detail: 'The server failed to answer.',
  remedy: "Try again. If it fails again, an admin can find the cause in the server's log by the request id.",
};

/** Turns every error into application/problem+json. What was not foreseen is logged, and never shown. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    this.answer(error, http.getRequest(), http.getResponse());
  }

  answer(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const explanation = explain(error, request) ?? FAILURE;
    if (explanation === FAILURE) this.log.error({ err: error }, 'A request failed');
    if (reply.raw.headersSent) return void reply.raw.destroy();

    const { status } = explanation;
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    if (status === 429 || status === 503) reply.header('retry-after', 1);
    const problem: Problem = { title: STATUS_CODES[status] ?? 'Error', ...explanation, requestId: request.id };
    void reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
  }
}

function explain(error: unknown, request: FastifyRequest): Explanation | undefined {
  if (error instanceof Refusal) {
    const problems = error instanceof LocatedRefusal ? error.problems : undefined;
    return { status: STATUS[error.kind], code: error.code, detail: error.message, remedy: error.remedy, problems };
  }
  if (error instanceof Error && error.cause instanceof Refusal) return explain(error.cause, request);
  if (error instanceof InputError) {
    return {
      status: 400,
      code: 'invalid-input',
      detail: 'The manifests cannot be read.',
      remedy: 'Correct them and try again. Nothing was changed.',
      problems: [...error.problems],
    };
  }
  for (const { type, status, remedy } of STORE_ERRORS) {
    if (error instanceof type) return { status, code: error.code, detail: error.message, remedy };
  }
  const outage = outageOf(error);
  if (outage) return { status: 503, ...OUTAGES[outage] };
  return error instanceof HttpException ? explainTransport(error, request) : undefined;
}

/** What Fastify refuses before a route runs. */
function explainTransport(error: HttpException, request: FastifyRequest): Explanation | undefined {
  const status = error.getStatus();
  switch (status) {
    case 404:
      return {
        status,
        code: 'unknown-route',
        detail: `There is nothing at ${request.method} ${request.url.split('?')[0]}.`,
        remedy: 'The routes are listed at /api/openapi.json.',
      };
    case 413:
      return {
        status,
        code: 'body-too-large',
        detail: `The request's body is over this route's limit of ${request.routeOptions.bodyLimit / MIB} MiB.`,
        remedy: 'Send less at a time. Nothing was changed.',
      };
    case 415:
      return {
        status,
        code: 'not-json',
        detail: 'The body is not marked as JSON.',
        remedy: 'Send "Content-Type: application/json".',
      };
    default:
      if (status >= 500) return undefined;
      return {
        status,
        code: 'malformed-request',
        detail: error.message,
        remedy: 'Correct the request and send it again.',
      };
  }
}
