import 'reflect-metadata';
import { BadRequestException, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { UPCASTERS } from './core/upcasters.ts';
import { ProblemFilter } from './core/api/problem.filter.ts';
import { type Foundation, nestLogger, requestIdOf, PlatformModule } from './platform/index.ts';

/** Wires the features to the platform. Nothing runs or listens yet. */
export function createApplication(features: Type, foundation: Foundation): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    genReqId: requestIdOf,
    trustProxy: foundation.config.trustedProxies,
    // Long enough for any user's or policy's name.
    routerOptions: { maxParamLength: 1000 },
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply) =>
      new ProblemFilter(foundation.log).answer(new BadRequestException(error.message), request, reply),
  });
  const root = PlatformModule.around(features, foundation, UPCASTERS);
  return NestFactory.create<NestFastifyApplication>(root, adapter, {
    logger: nestLogger(foundation.log),
    abortOnError: false,
    bodyParser: false,
  });
}
