import type { Stage } from '#contracts';
import { stagesWords } from '#wording';
import { connect } from '../client/index.ts';
import { CommandError } from '../terminal/failure.ts';
import type { Output } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';
import { table } from '../terminal/text.ts';

export async function set(
  name: string,
  clusters: string[],
  options: Output & { withoutAgent?: string[] },
): Promise<void> {
  const { withoutAgent = [], output } = options;
  const stages = clusters.map((text): Stage => {
    const [cluster = '', soak] = text.split(/:(.*)/);
    return { cluster, soak, withoutAgent: withoutAgent.includes(cluster) || undefined };
  });
  const stray = withoutAgent.find((cluster) => !stages.some((stage) => stage.cluster === cluster));
  if (stray !== undefined) throw new CommandError(`--without-agent names ${stray}, which is not in this order.`);
  const order = await (await connect()).put('/orders/{name}', { path: { name }, body: { stages } });
  print(output, order, () => [`Changes that merge from now on go through ${stagesWords(order.stages)}.`]);
}

export async function list({ output }: Output): Promise<void> {
  const { items } = await (await connect()).get('/orders');
  const rows = items.map(({ name, stages }) => [name, stagesWords(stages)]);
  print(output, { items }, () => (rows.length > 0 ? table(rows, ['ORDER', 'CLUSTERS']) : ['No orders.']));
}

export async function remove(name: string, { output }: Output): Promise<void> {
  await (await connect()).delete('/orders/{name}', { path: { name } });
  print(output, { deleted: name }, () => [`Deleted the order ${name}.`]);
}
