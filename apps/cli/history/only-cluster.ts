import { connect } from '../client/index.ts';
import { CommandError } from '../terminal/failure.ts';

export async function onlyCluster(): Promise<string> {
  const names = (await (await connect()).all('/clusters')).map(({ name }) => name);
  if (names.length === 1) return names[0]!;
  throw new CommandError(
    names.length > 0 ? `Give --cluster: one of ${names.join(', ')}.` : 'There is no cluster that you can see.',
  );
}
