import type { ChangePromotion } from '#contracts';
import { present, type ShowOptions } from '../changes/show.ts';
import { connect, type Query } from '../client/index.ts';
import { differenceTable, promotionLines, promotionTable } from '../render/promotion.ts';
import { EXIT_NEGATIVE } from '../terminal/failure.ts';
import type { Output } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';

export async function promote(id: number, options: ShowOptions & { to: string }): Promise<void> {
  const api = await connect();
  await present(api, await api.post('/changes/{id}/promote', { path: { id }, body: { to: options.to } }), options);
}

export async function list({ output, ...query }: Output & Query<'/promotions'>): Promise<void> {
  const items = await (await connect()).all('/promotions', { query });
  print(output, { items }, () => promotionTable(items));
}

export async function show(id: number, { output }: Output): Promise<void> {
  printPromotion(id, output, await (await connect()).get('/changes/{id}/promotion', { path: { id } }));
}

export async function resume(id: number, { output }: Output): Promise<void> {
  printPromotion(id, output, await (await connect()).post('/changes/{id}/promotion/resume', { path: { id } }));
}

export async function cancel(id: number, { output, reason }: Output & { reason?: string }): Promise<void> {
  const api = await connect();
  printPromotion(id, output, await api.post('/changes/{id}/promotion/cancel', { path: { id }, body: { reason } }));
}

export async function diff(clusters: string[], { output, search }: Output & { search?: string }): Promise<void> {
  const items = await (await connect()).all('/policy-differences', { query: { clusters: clusters.join(), search } });
  print(output, { items }, () => differenceTable(items));
}

/** One that has stopped is a negative answer. */
function printPromotion(id: number, output: string, answer: ChangePromotion): void {
  print(output, answer, () => promotionLines(id, answer));
  if (answer.promotion?.status === 'stopped') process.exitCode = EXIT_NEGATIVE;
}
