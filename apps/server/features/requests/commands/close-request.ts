import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { AccessAnswer } from '#contracts';
import { accessRequests, closeAccessRequest } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { CommandOf } from '../../../core/api/index.ts';
import { Planner } from '../planner.ts';
import { requireVisible } from '../visibility.ts';

export class CloseRequest extends CommandOf<{ id: number; answer: AccessAnswer }, Receipt> {}

@CommandHandler(CloseRequest)
export class CloseRequestHandler implements ICommandHandler<CloseRequest> {
  constructor(
    private readonly store: EventStore,
    private readonly planner: Planner,
  ) {}

  execute({ context, id, answer: { outcome, comment = '' } }: CloseRequest): Promise<Receipt> {
    const { caller } = context;
    return this.store.execute(context, async (work) => {
      const request = requireVisible(caller, id, await work.load(accessRequests, String(id)));
      const planned =
        outcome === 'granted' ? await this.planner.plan({ caller, cluster: request.cluster }, request.flow) : undefined;
      const allowed = planned?.plan.answer === 'allowed';
      work.append(
        accessRequests,
        String(id),
        closeAccessRequest(request, { actor: caller, outcome, text: comment, allowed }),
      );
    });
  }
}
