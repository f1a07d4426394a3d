import { replaceOrders } from '#domain';
import { decideOnOrders } from '../../core/promotions/orders.ts';
import type { Application } from './application.ts';

export async function applyOrders(application: Application): Promise<void> {
  const { work, file } = application;
  const stated = file.value.orders;
  if (!stated) return;
  await file.at(['orders'], () =>
    decideOnOrders(work, (held) => {
      const going = [...application.surplus({ kind: 'order' }, held, stated), ...stated.map(({ name }) => name)];
      return replaceOrders(held, [...held.filter(({ name }) => !going.includes(name)), ...stated]);
    }),
  );
}
