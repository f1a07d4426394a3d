import { Module } from '@nestjs/common';
import { APP_FILTER, APP_INTERCEPTOR } from '@nestjs/core';
import { IdentityModule } from '../identity/identity.module.ts';
import { AnswerInterceptor } from './answer.interceptor.ts';
import { ProblemFilter } from '../api/problem.filter.ts';
import { ClusterBounds } from './cluster-bounds.ts';
import { Gate } from './gate.ts';
import { RateLimits } from './rate-limits.ts';

@Module({
  imports: [IdentityModule],
  providers: [
    Gate,
    ClusterBounds,
    RateLimits,
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_INTERCEPTOR, useClass: AnswerInterceptor },
  ],
  exports: [Gate, IdentityModule],
})
export class GateModule {}
