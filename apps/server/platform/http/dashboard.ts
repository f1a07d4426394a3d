import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Refusal } from '#domain';

const NONCE_PLACEHOLDER = '__CSP_NONCE__';
/** Built files. A page's address may hold a dot too, as a policy's name can, so these are told by their place. */
const FILE = /^(?:assets(?:\/[\w-][\w.-]*)+|[\w-]+\.(?:ico|png|svg|txt|webmanifest))$/;
const NOT_A_PAGE = /^(?:api|assets)(?:\/|$)/;

/** Serves the built dashboard. Every address that is neither a file nor the API's is one of its pages. */
export async function serveDashboard(fastify: FastifyInstance, root: string): Promise<void> {
  await fastify.register(fastifyStatic, { root, serve: false, preCompressed: true, suppressWarning: true });
  fastify.get<{ Params: { '*': string } }>('/*', async ({ params: { '*': path } }, reply) => {
    if (!FILE.test(path)) return NOT_A_PAGE.test(path) ? reply.callNotFound() : sendPage(reply, root);
    // An asset has its content's hash in its name.
    return reply.sendFile(path, path.startsWith('assets/') ? { maxAge: '1y', immutable: true } : {});
  });
}

async function sendPage(reply: FastifyReply, root: string): Promise<FastifyReply> {
  const page = await readFile(join(root, 'index.html'), 'utf8').catch(() => {
    throw new Refusal('not-found', 'no-dashboard', 'The dashboard has not been built.', 'Run `npm run build`.');
  });
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    // The YAML editor adds style elements, which it marks with the nonce.
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ];
  return reply
    .headers({ 'content-security-policy': policy.join('; '), 'cache-control': 'no-store' })
    .type('text/html; charset=utf-8')
    .send(page.replaceAll(NONCE_PLACEHOLDER, nonce));
}
