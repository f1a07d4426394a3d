import type { TenantRuleOutcome } from '#contracts';
import { tenantRuleInWords } from '#wording';
import { connect } from '../client/index.ts';
import { watchingGuarantees } from '../guarantees/lapses.ts';
import type { OnCluster } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';
import { counted, table } from '../terminal/text.ts';
import { moveLines, selectorOption, warnOfConflicts } from './ownership.ts';

const ROUTE = '/clusters/{cluster}/tenant-rules/{name}';

interface Options extends OnCluster {
  readonly dryRun?: boolean;
}

interface RuleOptions extends Options {
  readonly label: string;
  readonly selector?: string[];
  readonly tenant: string;
  readonly group?: string[];
}

export async function set(name: string, options: RuleOptions): Promise<void> {
  const { cluster, dryRun, label, selector, tenant, group: groups = [] } = options;
  const body = { label, selector: selectorOption(selector), tenant, groups };
  const [api, input] = [await connect(), { path: { cluster, name }, query: { dryRun: String(dryRun ?? false) }, body }];
  const outcome = await watchingGuarantees(api, cluster, () => api.put(ROUTE, input));
  report(
    outcome,
    `${dryRun ? 'This would set' : 'Set'} rule ${name} of ${cluster}: ${tenantRuleInWords(body)}.`,
    options,
  );
}

export async function remove(name: string, options: Options): Promise<void> {
  const { cluster, dryRun } = options;
  const [api, input] = [await connect(), { path: { cluster, name }, query: { dryRun: String(dryRun ?? false) } }];
  const outcome = await watchingGuarantees(api, cluster, () => api.delete(ROUTE, input));
  report(outcome, `${dryRun ? 'This would remove' : 'Removed'} rule ${name} of ${cluster}.`, options);
}

export async function list({ cluster, output }: OnCluster): Promise<void> {
  const items = await (await connect()).all('/clusters/{cluster}/tenant-rules', { path: { cluster } });
  const rows = items.map((rule) => [rule.name, rule.tenants, tenantRuleInWords(rule)]);
  print(output, { items }, () => (rows.length > 0 ? table(rows, ['RULE', 'TENANTS', 'MAKES']) : ['No tenant rules.']));
}

function report(outcome: TenantRuleOutcome, heading: string, { output, dryRun }: Options): void {
  const tenants = (verb: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${verb} ${counted(names.length, 'tenant')}: ${names.join(', ')}`] : [];
  print(output, outcome, ({ created, deleted, moves }) => [
    heading,
    ...tenants(dryRun ? 'It would create' : 'Created', created),
    ...tenants(dryRun ? 'It would delete' : 'Deleted', deleted),
    ...(moves.length > 0 ? moveLines(moves, dryRun) : ['No namespace changes owner.']),
  ]);
  warnOfConflicts(outcome.conflicts);
}
