import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { deleteOrder, type PromotionOrder, setOrder } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../../core/api/index.ts';
import { decideOnOrders } from '../../../core/promotions/orders.ts';

export class SetOrder extends CommandOf<{ order: PromotionOrder }> {}

@CommandHandler(SetOrder)
export class SetOrderHandler implements ICommandHandler<SetOrder> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, order }: SetOrder): Promise<void> {
    await this.store.execute(context, (work) => decideOnOrders(work, (orders) => setOrder(orders, order)));
  }
}

export class DeleteOrder extends CommandOf<{ name: string }> {}

@CommandHandler(DeleteOrder)
export class DeleteOrderHandler implements ICommandHandler<DeleteOrder> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: DeleteOrder): Promise<void> {
    await this.store.execute(context, (work) => decideOnOrders(work, (orders) => deleteOrder(orders, name)));
  }
}
