import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import {
  Change,
  ChangeParams,
  ChangePromotion,
  Closing,
  DifferenceQuery,
  OrderParams,
  type Page,
  type PolicyDifference,
  PolicyDifferencePage,
  Promoting,
  type Promotion,
  PromotionOrder,
  PromotionOrders,
  PromotionPage,
  PromotionQuery,
  Stages,
} from '#contracts';
import { type Actor, seesCluster } from '#domain';
import { EventStore } from '#event-store';
import { Caller, Context, type RequestContext, Route } from '../../core/api/index.ts';
import { loadOrders } from '../../core/promotions/orders.ts';
import { Projector } from '../../platform/index.ts';
import { GetChange } from '../changes/queries/get-change.ts';
import { DeleteOrder, SetOrder } from './commands/orders.ts';
import { PromoteChange } from './commands/promote-change.ts';
import { SteerPromotion } from './commands/steer-promotion.ts';
import { GetPromotion } from './queries/get-promotion.ts';
import { ListDifferences } from './queries/list-differences.ts';
import { ListPromotions } from './queries/list-promotions.ts';

const STEERING = { allow: 'review', params: ChangeParams, returns: ChangePromotion, waitsItself: true } as const;

@Controller()
export class PromotionsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly store: EventStore,
    private readonly projector: Projector,
  ) {}

  @Route('POST /changes/:id/promote', {
    summary: 'Carry a merged change to another cluster, as a new change there',
    allow: 'propose',
    params: ChangeParams,
    body: Promoting,
    returns: Change,
    status: 201,
    waitsItself: true,
  })
  async promoteChange(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() { to }: Promoting,
  ): Promise<Change> {
    const { result, position } = await this.commands.execute(new PromoteChange(context, { id, to }));
    await this.projector.caughtUp(position);
    return this.queries.execute(new GetChange(context.caller, result));
  }

  @Route('GET /changes/:id/promotion', {
    summary: 'Show where a change has got to, and what it does that it did not do where it came from',
    allow: 'read',
    params: ChangeParams,
    returns: ChangePromotion,
  })
  getPromotion(@Caller() caller: Actor, @Param('id') id: number): Promise<ChangePromotion> {
    return this.queries.execute(new GetPromotion({ caller, id }));
  }

  @Route('POST /changes/:id/promotion/resume', { summary: 'Let a stopped or cancelled promotion go on', ...STEERING })
  resumePromotion(@Context() context: RequestContext, @Param('id') id: number): Promise<ChangePromotion> {
    return this.steer(new SteerPromotion(context, { id, action: 'resume' }));
  }

  @Route('POST /changes/:id/promotion/cancel', {
    summary: 'Keep a change from going any further through its order',
    body: Closing,
    ...STEERING,
  })
  cancelPromotion(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() { reason }: Closing,
  ): Promise<ChangePromotion> {
    return this.steer(new SteerPromotion(context, { id, action: 'cancel', reason }));
  }

  @Route('GET /promotions', {
    summary: 'List where changes have got to, newest first',
    allow: 'read',
    query: PromotionQuery,
    returns: PromotionPage,
    keepsToOwnClusters: true,
  })
  listPromotions(@Caller() caller: Actor, @Query() query: PromotionQuery): Promise<Page<Promotion>> {
    return this.queries.execute(new ListPromotions({ caller, query }));
  }

  @Route('GET /policy-differences', {
    summary: 'List the policies that differ between clusters',
    allow: 'read',
    query: DifferenceQuery,
    returns: PolicyDifferencePage,
    keepsToOwnClusters: true,
  })
  listPolicyDifferences(@Caller() caller: Actor, @Query() query: DifferenceQuery): Promise<Page<PolicyDifference>> {
    return this.queries.execute(new ListDifferences({ caller, query }));
  }

  @Route('GET /orders', {
    summary: 'List the orders of clusters, with only the clusters that you may see',
    allow: 'read',
    returns: PromotionOrders,
    keepsToOwnClusters: true,
  })
  async listOrders(@Caller() caller: Actor): Promise<PromotionOrders> {
    const items = (await loadOrders(this.store)).map(({ name, stages }) => {
      const seen = stages.filter(({ cluster }) => seesCluster(caller, cluster));
      // A soak in the last would tell of a cluster after it.
      return { name, stages: seen.map((stage) => (stage === seen.at(-1) ? { ...stage, soak: undefined } : stage)) };
    });
    return { items: items.filter(({ stages }) => stages.length > 1) };
  }

  @Route('PUT /orders/:name', {
    summary: 'Put clusters in an order, which changes that merge from now on go through',
    allow: 'administer',
    params: OrderParams,
    body: Stages,
    returns: PromotionOrder,
  })
  async setOrder(
    @Context() context: RequestContext,
    @Param('name') name: string,
    @Body() { stages }: Stages,
  ): Promise<PromotionOrder> {
    await this.commands.execute(new SetOrder(context, { order: { name, stages } }));
    return { name, stages };
  }

  @Route('DELETE /orders/:name', {
    summary: 'Delete an order; the changes on their way through it stay where they are',
    allow: 'administer',
    params: OrderParams,
  })
  deleteOrder(@Context() context: RequestContext, @Param('name') name: string): Promise<void> {
    return this.commands.execute(new DeleteOrder(context, { name }));
  }

  private async steer(command: SteerPromotion): Promise<ChangePromotion> {
    const { position } = await this.commands.execute(command);
    await this.projector.caughtUp(position);
    return this.getPromotion(command.context.caller, command.id);
  }
}
