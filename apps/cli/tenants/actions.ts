import type { Tenant } from '#contracts';
import { matchInWords } from '#wording';
import { connect } from '../client/index.ts';
import { CommandError, EXIT_NEGATIVE } from '../terminal/failure.ts';
import type { OnCluster } from '../terminal/options.ts';
import { print, warn } from '../terminal/output.ts';
import { factTable, indented, plain, table } from '../terminal/text.ts';
import { conflictsIn, selectorOption, watchingOwners } from './ownership.ts';

const ROUTE = '/clusters/{cluster}/tenants/{tenant}';

type Lists<Name extends string> = Partial<Record<Name, string[]>>;
type CreateOptions = OnCluster & Lists<'namespace' | 'selector' | 'pattern' | 'group'>;
type EditOptions = OnCluster &
  Lists<`${'add' | 'remove'}${'Namespace' | 'Pattern' | 'Member' | 'Group'}`> & { selector?: string[] | false };

export async function create(name: string, { cluster, output, ...options }: CreateOptions): Promise<void> {
  const { namespace: namespaces, selector, pattern: patterns, group: groups } = options;
  if (!namespaces && !selector && !patterns)
    throw new CommandError('Say what the tenant owns: give --namespace, --selector or --pattern.');
  const [api, body] = [await connect(), { name, namespaces, selector: selectorOption(selector), patterns, groups }];
  const tenant = await watchingOwners(api, cluster, () =>
    api.post('/clusters/{cluster}/tenants', { path: { cluster }, body }),
  );
  print(output, tenant, describe);
  if (namespaces) await warnOfUnknown(cluster, namespaces);
  else if (tenant.namespaces.length === 0)
    warn('It owns no namespace yet. Check the spelling, unless they are yet to come.');
}

export async function list({ cluster, output, search }: OnCluster & { search?: string }): Promise<void> {
  const input = { path: { cluster }, query: { search, limit: 1000 } };
  const items = await (await connect()).all('/clusters/{cluster}/tenants', input);
  const rows = items.map(({ name, namespaces, members }) => [name, namespaces.join(', '), members.join(', ')]);
  print(output, { items }, () => table(rows, ['TENANT', 'NAMESPACES', 'MEMBERS']));
}

export async function show(tenant: string, { cluster, output }: OnCluster): Promise<void> {
  print(output, await (await connect()).get(ROUTE, { path: { cluster, tenant } }), describe);
}

export async function edit(tenant: string, { cluster, output, ...options }: EditOptions): Promise<void> {
  const body = {
    addNamespaces: options.addNamespace,
    removeNamespaces: options.removeNamespace,
    selector: options.selector === false ? null : selectorOption(options.selector),
    addPatterns: options.addPattern,
    removePatterns: options.removePattern,
    addMembers: options.addMember,
    removeMembers: options.removeMember,
    addGroups: options.addGroup,
    removeGroups: options.removeGroup,
  };
  const api = await connect();
  print(
    output,
    await watchingOwners(api, cluster, () => api.patch(ROUTE, { path: { cluster, tenant }, body })),
    describe,
  );
  if (body.addNamespaces) await warnOfUnknown(cluster, body.addNamespaces);
}

export async function rename(tenant: string, name: string, { cluster, output }: OnCluster): Promise<void> {
  const input = { path: { cluster, tenant }, body: { name } };
  print(output, await (await connect()).post(`${ROUTE}/rename`, input), (renamed) => [
    ...describe(renamed),
    '',
    `A sign-in group for ${cluster}/${tenant} still leads here, until another tenant takes that name.`,
  ]);
}

export async function remove(tenant: string, { cluster, output }: OnCluster): Promise<void> {
  const api = await connect();
  await watchingOwners(api, cluster, () => api.delete(ROUTE, { path: { cluster, tenant } }));
  print(output, { cluster, deleted: tenant }, () => [`Deleted tenant ${tenant} of ${cluster}.`]);
}

export async function conflicts({ cluster, output }: OnCluster): Promise<void> {
  const items = await conflictsIn(await connect(), cluster);
  const lines = items.flatMap(({ message, remedy }) => [plain(`${message}.`), ...indented([remedy])]);
  print(output, { items }, () => (items.length > 0 ? lines : ['No conflicts.']));
  if (items.length > 0) process.exitCode = EXIT_NEGATIVE;
}

/** A tenant may own a namespace before it exists, but a mistyped name looks just the same. */
async function warnOfUnknown(cluster: string, namespaces: readonly string[]): Promise<void> {
  const listing = (await connect()).all('/clusters/{cluster}/namespaces', {
    path: { cluster },
    query: { limit: 1000 },
  });
  // The command has already succeeded, so a failure of this lookup is ignored.
  const known = await listing.catch(() => undefined);
  if (!known) return;
  const unknown = namespaces.filter((namespace) => !known.some(({ name }) => name === namespace));
  if (unknown.length === 0) return;
  warn(`Not in the inventory of ${cluster}: ${unknown.join(', ')}. Check the spelling, unless that is yet to come.`);
}

function describe(tenant: Tenant): string[] {
  const { cluster, name, namespaces, listed = [], members, groupMembers = [], groups = [], origins = [] } = tenant;
  const rules = origins.map(
    ({ rule, value, vacant }) => `${rule}, for ${value}${vacant ? ' (on no namespace now)' : ''}`,
  );
  return factTable({
    Tenant: name,
    Cluster: cluster,
    Namespaces: namespaces.join(', ') || 'none',
    Listed: listed.join(', ') || false,
    Matches: matchInWords(tenant) || false,
    Rule: rules.join('; ') || false,
    Groups: [...new Set([...groups, ...origins.flatMap((origin) => origin.groups)])].join(', ') || false,
    Members: members.map((user) => (groupMembers.includes(user) ? `${user} (by group)` : user)).join(', ') || 'none',
  });
}
