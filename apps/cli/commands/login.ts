import type { Command } from 'commander';
import type { Me } from '#contracts';
import { roleWords } from '../render/roles.ts';
import { examples, type Output, outputOption } from '../terminal/options.ts';
import { print, warn } from '../terminal/output.ts';
import { table } from '../terminal/text.ts';
import { connect } from './on-demand.ts';

export function register(program: Command): void {
  program
    .command('login')
    .description('Check a token and save it for later commands')
    .argument('<server>', "the server's address")
    .addOption(outputOption())
    .addHelpText('after', '\nThe token is read from standard input, which keeps it out of the list of processes.')
    .addHelpText('after', examples('login https://tierline.example.com', 'login http://127.0.0.1:8080 < token.txt'))
    .action(async (server: string, { output }: Output) => {
      const { checkedCredentials, Client, credentialsFile, saveCredentials } = await import('../client/index.ts');
      const { readSecret } = await import('../input/secret.ts');
      const credentials = checkedCredentials(server, (await readSecret('Token: ')) || process.env.TIERLINE_TOKEN || '');
      const me = await new Client(credentials).get('/me');
      await saveCredentials(credentials);
      if (process.env.TIERLINE_TOKEN) warn('TIERLINE_TOKEN is set, and is used instead of the saved token.');
      print(output, { server: credentials.server, ...me }, ({ user, role }) => [
        `Signed in to ${credentials.server} as ${user} (${role}). The token is saved in ${credentialsFile()}.`,
      ]);
    });

  program
    .command('logout')
    .description('Forget the saved token')
    .option('--revoke', 'also revoke the token in use, so that no copy of it works')
    .addOption(outputOption())
    .addHelpText('after', examples('logout', 'logout --revoke'))
    .action(async ({ output, revoke = false }: Output & { revoke?: boolean }) => {
      const { forgetCredentials } = await import('../client/index.ts');
      if (revoke) {
        const api = await connect();
        await api.delete('/tokens/{id}', { path: { id: (await api.get('/me')).token.id } });
      }
      await forgetCredentials();
      print(output, { revoked: revoke }, () => [revoke ? 'Signed out, and the token is revoked.' : 'Signed out.']);
    });

  program
    .command('whoami')
    .description('Show who the server takes you for')
    .addOption(outputOption())
    .addHelpText('after', examples('whoami'))
    .action(async ({ output }: Output) => {
      const api = await connect();
      print(output, { server: api.server, ...(await api.get('/me')) }, describe);
    });

  program
    .command('dashboard')
    .description('Print a one-time link that signs your browser in')
    .addOption(outputOption())
    .addHelpText('after', examples('dashboard'))
    .action(async ({ output }: Output) => {
      const api = await connect();
      print(output, await api.post('/me/sign-in-links'), ({ url }) => [url]);
    });
}

function describe({ server, user, memberships, groups, token }: Me & { server: string }): string[] {
  return table([
    ['Server', server],
    ['User', user],
    ['Role', roleWords(token)],
    ...(groups.length > 0 ? [['Groups', groups.join(', ')]] : []),
    ...memberships.map((own) => ['Tenant', `${own.tenant} in ${own.cluster}: ${own.namespaces.join(', ')}`]),
    ['Token', `${token.id}, ${token.expiresAt ? `expires ${token.expiresAt}` : 'never expires'}`],
  ]);
}
