import { expect, it } from 'vitest';
import { specify } from '../testing/specification.ts';
import { deleteOrder, promotionOrders, replaceOrders, setOrder, soakMs, stagesFrom } from './order.ts';

const given = specify(promotionOrders);
const order = (name, ...clusters) => ({ name, stages: clusters.map((cluster) => ({ cluster })) });
const main = order('main', 'dev', 'stage', 'prod');
const set = { type: 'PromotionOrderSet', order: main };

it('records nothing for the same order, however its defaults are written', () => {
  const stages = main.stages.map((stage) => ({ ...stage, soak: undefined, withoutAgent: false }));
  given(set)
    .when((orders) => setOrder(orders, { name: 'main', stages }))
    .thenRecords();
});

it.each([order('edge', 'lab', 'prod'), order('main', 'dev', 'prod', 'dev')])('gives a cluster one place', (wanted) => {
  given(set)
    .when((orders) => setOrder(orders, wanted))
    .thenRefuses('cluster-in-order');
});

it('moves a cluster to another order in one step', () => {
  const orders = given(set)
    .when((state) => replaceOrders(state, [order('edge', 'lab', 'prod', 'shop')]))
    .thenRecords('PromotionOrderDeleted', 'PromotionOrderSet');
  expect(stagesFrom(orders, 'prod')).toEqual([{ cluster: 'prod' }, { cluster: 'shop' }]);
  expect(stagesFrom(orders, 'dev')).toEqual([]);
});

it('refuses to delete an order that does not exist', () => {
  given(set)
    .when((orders) => deleteOrder(orders, 'edge'))
    .thenRefuses('unknown-order');
});

it('reads a soak', () => {
  expect([undefined, '90m', '2d'].map((soak) => soakMs({ cluster: 'dev', soak }))).toEqual([0, 5_400_000, 172_800_000]);
});
