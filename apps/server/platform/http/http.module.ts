import { Module } from '@nestjs/common';
import { APP_FILTER, APP_INTERCEPTOR } from '@nestjs/core';
import { AccessModule } from '../../core/access/access.module.ts';
import { IdentityModule } from '../../core/identity/identity.module.ts';
import { AnswerInterceptor } from './answer.interceptor.ts';
import { ProblemFilter } from './problem.filter.ts';
import { UpdatesController } from './updates.controller.ts';

@Module({
  imports: [AccessModule, IdentityModule],
  controllers: [UpdatesController],
  providers: [
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_INTERCEPTOR, useClass: AnswerInterceptor },
  ],
})
export class HttpModule {}
