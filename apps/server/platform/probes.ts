import { createHash, timingSafeEqual } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { Config } from './config.ts';
import { Metrics } from './metrics.ts';
import { Readiness } from './readiness.ts';

const PROBES = new Set<string | undefined>(['/healthz', '/readyz', '/metrics']);

export function isProbe(request: FastifyRequest): boolean {
  return PROBES.has(request.routeOptions.url);
}

/** The routes that every process serves, outside the API and its sign-in. */
@Injectable()
export class Probes {
  constructor(
    private readonly config: Config,
    private readonly readiness: Readiness,
    private readonly metrics: Metrics,
  ) {}

  attach(fastify: FastifyInstance): void {
    fastify.addHook('onRequest', (request, reply, done) => {
      if (isProbe(request)) {
        done();
      } else if (!this.config.roles.has('api')) {
        refuse(reply, 404, 'no-api-role', 'This process does not serve the API. Ask one that has the api role.');
      } else if (this.readiness.phase === 'starting') {
        refuse(reply.header('retry-after', 1), 503, 'starting', 'Tierline is still starting. Try again shortly.');
      } else {
        done();
      }
    });

    fastify.get('/healthz', () => ({ alive: true }));
    fastify.get('/readyz', async (_request, reply) => {
      const report = await this.readiness.report();
      return reply.code(report.ready ? 200 : 503).send(report);
    });
    fastify.get('/metrics', async ({ headers: { authorization } }, reply) => {
      const withNames = authorization !== undefined;
      if (withNames && !this.isMetricsToken(authorization.replace(/^Bearer +/i, ''))) {
        const detail = 'That is not the TIERLINE_METRICS_TOKEN of this process.';
        return refuse(reply.header('www-authenticate', 'Bearer'), 401, 'unauthenticated', detail);
      }
      return reply.type(prometheusContentType).send(await this.metrics.render({ withNames }));
    });
  }

  private isMetricsToken(given: string): boolean {
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    const { metricsToken } = this.config;
    return metricsToken !== undefined && timingSafeEqual(digest(given), digest(metricsToken));
  }
}

function refuse(reply: FastifyReply, status: number, code: string, detail: string): FastifyReply {
  return reply
    .code(status)
    .type('application/problem+json')
    .send({ title: STATUS_CODES[status], status, code, detail });
}
