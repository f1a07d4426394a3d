import cookie from '@fastify/cookie';
import helmet from '@fastify/helmet';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { errorCodes, type FastifyInstance, type RouteOptions } from 'fastify';
import { packagePath } from '#event-store';
import { Gate } from './gate.ts';
import { serveDashboard } from '../../platform/http/dashboard.ts';
import { openApiDocument } from '../api/openapi.ts';
import { FILE_TYPE, MIB } from '../api/route.ts';
import { validate } from '../api/validation.ts';

const OPENAPI_PATH = '/api/openapi.json';

/** Everything that is served outside the API, and so without a rule. `/*` is the dashboard's files. */
const OUTSIDE_THE_API = new Set(['/healthz', '/readyz', '/metrics', OPENAPI_PATH, '/*']);

export async function setUpHttp(app: NestFastifyApplication): Promise<void> {
  const fastify: FastifyInstance = app.getHttpAdapter().getInstance();
  const gate = app.get(Gate);

  fastify.addHook('onRoute', requireRule);
  await fastify.register(cookie);
  await fastify.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: { defaultSrc: ["'none'"], frameAncestors: ["'none'"] } },
    strictTransportSecurity: { includeSubDomains: false },
    xFrameOptions: { action: 'deny' },
  });
  acceptJsonAndFiles(fastify);

  // Not a Nest guard: a guard runs once the body has been read, so a stranger could make the server parse a large one.
  fastify.decorateRequest('identity');
  fastify.addHook('onRequest', async (request, reply) => {
    const { spec } = request.routeOptions.config;
    if (!spec) return;
    reply.header('cache-control', 'no-store');
    request.identity = await gate.admit(request, spec);
    // Whatever a client calls a file, it must not be parsed here, on the event loop.
    if (spec.takesFile) request.raw.headers['content-type'] = FILE_TYPE;
  });
  fastify.addHook('preValidation', async (request) => {
    const { spec } = request.routeOptions.config;
    if (spec) validate(request, spec);
  });

  let document: object | undefined;
  fastify.get(OPENAPI_PATH, async () => (document ??= openApiDocument()));
  await serveDashboard(fastify, packagePath('dist/apps/web'));
}

export function requireRule(route: RouteOptions): void {
  const spec = route.config?.spec;
  if (spec) route.bodyLimit = spec.bodyLimit ?? MIB;
  else if (!OUTSIDE_THE_API.has(route.url)) {
    throw new Error(`${String(route.method)} ${route.url} states no access rule. Declare it with @Route.`);
  }
}

function acceptJsonAndFiles(fastify: FastifyInstance): void {
  const parseJson = fastify.getDefaultJsonParser('error', 'error');
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) => {
    // Many clients name the type even when they send no body.
    if (body === '') done(null, undefined);
    else void parseJson(request, body, done);
  });
  fastify.addContentTypeParser(FILE_TYPE, { parseAs: 'buffer' }, (request, body, done) => {
    if (request.routeOptions.config.spec?.takesFile) done(null, body);
    else done(new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE());
  });
}
