import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { concatMap, type Observable } from 'rxjs';
import { isQuery } from './gate.ts';
import type { RouteSpec } from '../api/index.ts';
import { Authenticator } from '../identity/authenticator.ts';
import { Projector } from '../../platform/index.ts';

/** Holds a command's answer until its effects can be read, and keeps every answer to its contract. */
@Injectable()
export class AnswerInterceptor implements NestInterceptor {
  constructor(
    private readonly projector: Projector,
    private readonly authenticator: Authenticator,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const { spec } = request.routeOptions.config;
    return next.handle().pipe(
      concatMap(async (answer: unknown) => {
        if (spec && !spec.waitsItself && !isQuery(request, spec.allow)) await this.settle(spec);
        if (answer === undefined || spec?.produces) return answer;
        return spec?.returns?.parse(answer);
      }),
    );
  }

  private async settle({ allow: rule, patienceMs }: RouteSpec): Promise<void> {
    await this.projector.caughtUp(undefined, patienceMs);
    // Such commands can take access away. The authenticator hears of that by itself, but only just after the answer.
    if (rule === 'administer' || rule === 'signed-in') this.authenticator.forget();
  }
}
