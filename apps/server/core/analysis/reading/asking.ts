import type { FastifyRequest } from 'fastify';
import { fromRequest, identityOf } from '../../../platform/http/index.ts';
import type { Asker } from './readings.ts';

/** The `Asker` of a route under `/clusters/:cluster`. */
export const Asking = fromRequest((request: FastifyRequest): Asker => ({
  caller: identityOf(request).actor,
  cluster: (request.params as Pick<Asker, 'cluster'>).cluster,
}));
