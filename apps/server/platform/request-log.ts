import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { Log } from './log.ts';
import { Metrics } from './metrics.ts';
import { isProbe } from './probes.ts';

const REQUEST_ID = 'x-request-id';

/** A caller's own id is kept if it is harmless, since it goes into the log and into events. */
export function requestIdOf({ headers }: { headers: IncomingHttpHeaders }): string {
  const given = headers[REQUEST_ID];
  return typeof given === 'string' && /^[\w.:-]{1,64}$/.test(given) ? given : randomUUID();
}

@Injectable()
export class RequestLog {
  constructor(
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  attach(fastify: FastifyInstance): void {
    const labels = ['method', 'route', 'status'] as const;
    const durations = this.metrics.durations('tierline_http_request_seconds', 'Time to answer a request', labels);

    fastify.addHook('onRequest', (request, reply, done) => {
      reply.header(REQUEST_ID, request.id);
      done();
    });
    // Not on request: reading the body would leave the scope again.
    fastify.addHook('preValidation', (request, _reply, done) => this.log.within({ requestId: request.id }, done));
    fastify.addHook('onResponse', (request, { statusCode: status, elapsedTime }, done) => {
      const { id: requestId, method, url, ip, routeOptions } = request;
      if (!isProbe(request)) {
        durations.observe({ method, route: routeOptions.url ?? 'none', status }, elapsedTime / 1000);
        // The query is left out, since a sign-in carries its secrets there.
        const path = url.split('?', 1)[0];
        this.log.info({ requestId, method, path, status, ip, ms: Math.round(elapsedTime) }, 'Request');
      }
      done();
    });
  }
}
