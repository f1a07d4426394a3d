import type { FastifyRequest } from 'fastify';
import { fromRequest, identityOf } from '../api/index.ts';
import type { Asker } from './revision-queries.ts';

/** The `Asker` of a route under `/clusters/:cluster`. */
export const AskedBy = fromRequest((request: FastifyRequest): Asker => ({
  caller: identityOf(request).actor,
  cluster: (request.params as Pick<Asker, 'cluster'>).cluster,
}));
