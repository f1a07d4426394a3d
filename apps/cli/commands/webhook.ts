import { type Command, Option } from 'commander';
import type { NewWebhook } from '#contracts';
import { readSecret } from '../input/secret.ts';
import { type Output, repeatable, wholeNumber } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';
import { table } from '../terminal/text.ts';
import { connect } from './on-demand.ts';
import { commandGroup } from './group.ts';

interface CreateOptions extends Output, Pick<NewWebhook, 'url' | 'format' | 'secretVariable'> {
  readonly type?: NewWebhook['types'];
  readonly cluster?: string[];
}

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'webhook',
    description: 'Tell other systems when a change needs someone, merges or fails, and when the cluster drifts',
    example: 'create chat --format slack --url - < address.txt',
  });

  command('create <name>', 'Create a webhook', 'chat --url https://hooks.example.com/tierline --cluster prod')
    .requiredOption('--url <url>', 'where to post; - reads it from standard input, since it may be a secret')
    .addOption(
      new Option('--format <format>', 'signed JSON, or a message for a chat (default: standard)').choices([
        'standard',
        'slack',
        'teams',
      ]),
    )
    .option(
      '--secret-variable <name>',
      "the server's variable with the signing secret (default: TIERLINE_WEBHOOK_SECRET)",
    )
    .option('--type <type>', 'only this type of notice, such as change.merged (repeatable)', repeatable)
    .option('--cluster <name>', 'only this cluster (repeatable)', repeatable)
    .action(async (name: string, { output, type, cluster: clusters, ...rest }: CreateOptions) => {
      const types = type ?? [...(await import('#domain')).NOTICE_TYPES];
      const url = rest.url === '-' ? await readSecret('Address: ') : rest.url;
      const api = await connect();
      print(output, await api.post('/webhooks', { body: { name, types, clusters, ...rest, url } }), ({ origin }) => [
        `Created webhook ${name}, which posts to ${origin}. Try it with \`tierline webhook ping ${name}\`.`,
      ]);
    });

  command('list', 'List webhooks').action(async ({ output }: Output) => {
    const api = await connect();
    const items = await api.all('/webhooks');
    const rows = items.map(({ name, origin, clusters, types, format }) => [
      name,
      origin,
      clusters.join(', ') || 'all',
      types.join(', '),
      format,
    ]);
    const gone = items
      .filter(({ goneAt }) => goneAt)
      .map(
        ({ name }) =>
          `${name} answered 410 Gone, and is sent nothing until \`tierline webhook ping ${name}\` gets through.`,
      );
    print(output, { items }, () => [...table(rows, ['WEBHOOK', 'POSTS TO', 'CLUSTERS', 'TYPES', 'FORMAT']), ...gone]);
  });

  command('ping <name>', 'Send a test notice', 'chat').action(async (name: string, { output }: Output) => {
    await (await connect()).post('/webhooks/{name}/pings', { path: { name } });
    print(output, { pinged: name }, () => [
      `A ping is on its way. Follow it with \`tierline webhook deliveries ${name}\`.`,
    ]);
  });

  command('deliveries <name>', 'Show the latest deliveries, and why any failed', 'chat')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(async (name: string, { output, limit }: Output & { limit: number }) => {
      const api = await connect();
      const { items } = await api.get('/webhooks/{name}/deliveries', { path: { name }, query: { limit } });
      const rows = items.map((each) => [each.createdAt, each.type, each.status, each.attempts, each.failure]);
      print(output, { items }, () => table(rows, ['TIME', 'TYPE', 'STATUS', 'ATTEMPTS', 'FAILURE']));
    });

  command('delete <name>', 'Delete a webhook', 'chat').action(async (name: string, { output }: Output) => {
    await (await connect()).delete('/webhooks/{name}', { path: { name } });
    print(output, { deleted: name }, () => [`Deleted webhook ${name}.`]);
  });
}
