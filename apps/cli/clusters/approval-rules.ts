import type { ApprovalRuleStatus } from '#contracts';
import { readSelector, ruleSubjectWords } from '#wording';
import { type Body, connect } from '../client/index.ts';
import type { Output } from '../terminal/options.ts';
import { print, warn } from '../terminal/output.ts';
import { plain, table } from '../terminal/text.ts';

const PATH = '/clusters/{cluster}/approval-rules';

type Options = Output & { readonly cluster: string };
type AddOptions = Options &
  Omit<Body<'post', typeof PATH>, 'name' | 'into' | 'outOf'> & { into?: string; outOf?: string };

export async function add(name: string, { cluster, output, into, outOf, ...rest }: AddOptions): Promise<void> {
  const [to, from] = [into, outOf].map((text) => (text === undefined ? undefined : readSelector(text)));
  const body = { name, ...rest, into: to, outOf: from };
  const api = await connect();
  await api.post(PATH, { path: { cluster }, body });
  const items = (await api.get(PATH, { path: { cluster } })).items.filter((rule) => rule.name === name);
  for (const { group, guards, approvers = Infinity, count } of items) {
    if (guards === 0) warn(`No namespace of ${cluster} has those labels today. Check them for a typing mistake.`);
    if (approvers < count)
      warn(
        `Too few known users in group ${plain(group!)} can approve in ${cluster}, so changes that the rule applies to will wait.`,
      );
  }
  print(output, items[0], () => ruleTable(items));
}

export async function list({ cluster, output }: Options): Promise<void> {
  const { items } = await (await connect()).get(PATH, { path: { cluster } });
  print(output, { items }, () => (items.length > 0 ? ruleTable(items) : [`${cluster} has no approval rules.`]));
}

export async function remove(name: string, { cluster, output }: Options): Promise<void> {
  await (await connect()).delete(`${PATH}/{name}`, { path: { cluster, name } });
  print(output, { removed: name }, () => [`Removed the approval rule ${plain(name)}.`]);
}

function ruleTable(rules: readonly ApprovalRuleStatus[]): string[] {
  const rows = rules.map((rule) => [
    rule.name,
    ruleSubjectWords(rule),
    `${rule.count} from ${rule.group === undefined ? 'that tenant' : `group ${rule.group}`}`,
    rule.guards,
    rule.approvers,
  ]);
  return table(rows, ['RULE', 'OPENING', 'NEEDS', 'NAMESPACES', 'APPROVERS']);
}
