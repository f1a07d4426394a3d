import type { Command } from 'commander';
import type { ServeOptions } from '../../server/platform/index.ts';
import { examples } from '../terminal/options.ts';

export function register(program: Command): void {
  program
    .command('serve')
    .summary('run the server')
    .description(
      'Run the server. It keeps its data in an embedded database, unless DATABASE_URL names a PostgreSQL. ' +
        'Jobs are queued in that database, unless REDIS_URL names a Redis.',
    )
    .option('--data <dir>', 'folder of the embedded database (default: .tierline)')
    .option('--port <number>', 'port to listen on; 0 picks a free one (default: 8080)')
    .option('--host <address>', 'address to listen on (default: 127.0.0.1)')
    .option('--demo', 'fill an empty server with a demo cluster, and print credentials for it')
    .option('--role <roles>', 'some of api, projector and worker, separated by commas (default: all)')
    .addHelpText('after', examples('serve --demo', 'serve --role api --host 0.0.0.0'))
    .action(async (options: ServeOptions) => {
      const { Config } = await import('../../server/platform/config.ts');
      const config = new Config(options);
      const { serve } = await import('../../server/serve.ts');
      await serve(config);
      // A job that was cut off, or a client that is still reconnecting, would keep the process alive.
      process.exit(0);
    });
}
