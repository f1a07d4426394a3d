import { isSystemNamespace, lifelinesOf, type CheckSettings, type Guarantee, type GuaranteeEnd } from '#checks';
import { ascending, labelOf, matchesSelector, type Edit, type Model } from '#engine/internal';
import { canonicalJson, NAMESPACE_NAME_LABEL, nearest, policyId, type Namespace, type Policy } from '#manifests';
import { assignCodes } from './codes.ts';
import { installedIn, nameOfPart, ruleIn, slugOf, type Installed, type IsolationMode } from './installed.ts';
import { baselineOf, partsOf, policyOf, selectorOf, withoutIsolation, type Exempt, type Scheme } from './policies.ts';
import { prioritiesFor, type Placing } from './priorities.ts';
import { CannotIsolate } from './refusal.ts';

export interface IsolationRequest extends Placing {
  readonly label: string;
  /** By default the one that is installed, else `deny`. */
  readonly mode?: IsolationMode;
  /** Values that get a code before any namespace has them. */
  readonly reserve?: readonly string[];
  /** Frees the codes of values that no namespace has. They are kept otherwise, since the input may be only a part. */
  readonly prune?: boolean;
  /** Takes the isolation away. */
  readonly remove?: boolean;
}

export interface IsolationPlan {
  readonly label: string;
  /** Absent once it is removed. */
  readonly mode?: IsolationMode;
  /** How many values the namespaces have. */
  readonly tenants: number;
  /** The values that get a code, those that lose theirs, and those that keep one without having a namespace. */
  readonly added: readonly string[];
  readonly dropped: readonly string[];
  readonly unused: readonly string[];
  readonly exempt: Exempt;
  /** All that it writes, of which `edit` has those that differ from what is there. */
  readonly policies: readonly Policy[];
  readonly edit: Required<Edit>;
  /** What it is meant to keep. */
  readonly guarantee: Guarantee;
}

/** The policies that keep namespaces with different values of a label apart, as near to those installed as can be. */
export function planIsolation(model: Model, request: IsolationRequest): IsolationPlan {
  const { label, reserve = [], prune, remove, settings } = request;
  const installed = installedIn(model.state.policies, label);
  const labelled = model.inventory.namespaces.filter(({ labels }) => labelOf(labels, label) !== undefined);
  const exempt = exemptAmong(model, labelled, settings);
  const present = new Set(
    labelled
      .filter(({ name }) => !(exempt.from.includes(name) && exempt.to.includes(name)))
      .map(({ labels }) => labelOf(labels, label)!),
  );
  if (!installed.mode) requireTenants(model, request, present.size + reserve.length);

  const mode = remove ? undefined : (request.mode ?? installed.mode ?? 'deny');
  const values = [...new Set([...present, ...reserve, ...(prune ? [] : installed.codes.keys())])].sort(ascending);
  const codes = assignCodes(mode === 'deny' || mode === 'pass' ? values : [], installed.codes);
  const written = mode ? policiesOf(model, { label, mode, codes, exempt }, installed, request) : [];
  const left = leftOver(installed, written, label);
  const policies = [...written, ...left.put];
  const isChanged = (policy: Policy): boolean =>
    canonicalJson(policy) !== canonicalJson(model.policy(policyId(policy))?.manifest ?? {});
  return {
    label,
    mode,
    tenants: present.size,
    added: values.filter((value) => codes.has(value) && codes.get(value) !== installed.codes.get(value)),
    dropped: [...installed.codes.keys()].filter((value) => !codes.has(value)).sort(ascending),
    unused: values.filter((value) => codes.has(value) && !present.has(value)),
    exempt,
    policies,
    edit: { put: policies.filter(isChanged), delete: left.delete },
    guarantee: guaranteeOf(label, exempt),
  };
}

function policiesOf(model: Model, scheme: Scheme, installed: Installed, placing: Placing): Policy[] {
  const parts = partsOf(scheme);
  // An open change that edits these same policies is a conflict, and no rival for a priority.
  const ids = new Set(parts.map((part) => `AdminNetworkPolicy/${nameOfPart(scheme.label, part)}`));
  const proposals = placing.proposals?.filter(({ policy }) => !ids.has(policy));
  const priorities = prioritiesFor(model, parts, installed.parts, { ...placing, proposals });
  const policies = parts.map((part) => {
    const policy = policyOf(scheme, part, priorities.get(part)!, installed.parts.get(part));
    if (installed.parts.has(part) || !model.policy(policyId(policy))) return policy;
    throw new CannotIsolate(
      `${policyId(policy)} exists, and is no part of an isolation by ${scheme.label}.`,
      'Rename or delete it.',
    );
  });
  return scheme.mode === 'deny' ? policies : [...policies, baselineOf(model.topology, scheme, installed.baseline)];
}

/** Takes the isolation's rule out of the policies that it no longer needs, and deletes those that have no other. */
function leftOver({ parts, baseline }: Installed, written: readonly Policy[], label: string): Required<Edit> {
  const ids = new Set(written.map(policyId));
  const holders = [...parts.values(), ...(baseline && ruleIn(baseline, label) ? [baseline] : [])];
  const unneeded = holders.filter((policy) => !ids.has(policyId(policy)));
  return {
    put: unneeded.flatMap((policy) => withoutIsolation(policy, label) ?? []),
    delete: unneeded.filter((policy) => !withoutIsolation(policy, label)).map(policyId),
  };
}

/** System namespaces are left alone. So is a lifeline's, in the direction in which tenants need it. */
function exemptAmong({ inventory, profile }: Model, labelled: readonly Namespace[], settings?: CheckSettings): Exempt {
  const lifelines = lifelinesOf(inventory, profile, settings).flatMap((it) => ('pods' in it ? it : []));
  const exemptFor = (direction: 'ingress' | 'egress'): string[] => {
    const homes = lifelines.filter((it) => it.direction === direction).map(({ pods }) => pods);
    const isHome = ({ name, labels }: Namespace): boolean =>
      homes.some((it) => (it.namespace ? it.namespace === name : matchesSelector(it.namespaceSelector, labels)));
    return labelled
      .filter((namespace) => isSystemNamespace(namespace, profile, settings) || isHome(namespace))
      .map(({ name }) => name)
      .sort(ascending);
  };
  return { from: exemptFor('ingress'), to: exemptFor('egress') };
}

function guaranteeOf(label: string, exempt: Exempt): Guarantee {
  const but = (names: readonly string[]): GuaranteeEnd =>
    names.length > 0 ? { namespaceSelector: selectorOf([], names) } : {};
  const name = `isolated-by-${slugOf(label)}`;
  return { name, expect: 'never', from: but(exempt.from), to: but(exempt.to), differentIn: label };
}

function requireTenants({ inventory }: Model, { label, remove }: IsolationRequest, count: number): void {
  if (remove)
    throw new CannotIsolate(`No policy isolates by ${label}, so there is nothing to remove.`, 'Check the key.');
  if (label === NAMESPACE_NAME_LABEL) {
    throw new CannotIsolate(
      `Every namespace has ${label}, so the next system namespace would be cut off too.`,
      'Isolate by a label that only tenants have.',
    );
  }
  if (count > 0) return;
  const keys = new Set(inventory.namespaces.flatMap(({ labels }) => Object.keys(labels)));
  const hint = keys.has(label) ? undefined : nearest(label, [...keys]);
  throw new CannotIsolate(
    `No namespace has the label ${label}${keys.has(label) ? ", but the system's own" : ''}.`,
    hint ? `Did you mean ${hint}?` : "Label the tenants' namespaces, and have the input include them.",
  );
}
