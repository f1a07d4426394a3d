// Writes a tenant isolation, and holds it against the cluster that it is for.
import { breaksOf, checkGuarantees, pairsWithinValues, reviewChange, splitCriteriaFor, withSeenBreaks } from '#checks';
import type { CheckContext, CheckSettings, Guarantee, GuaranteeResult, RequestedPriority } from '#checks';
import { priorityOf, propose, type Impact, type Model } from '#engine/internal';
import { CannotIsolate, isDenied, isolatedLabels, planIsolation } from '#generators';
import type { Ask, IsolationMode, IsolationPlan, IsolationRequest } from '#generators';
import { isAdminPolicy, policyId, writePolicy, type Policy } from '#manifests';
import type { Break } from '#wording';
import { caveatsOf, withCaveats, type Caveated } from './caveats.ts';
import { shownFinding, type ShownFinding } from './lint.ts';
import { modelOf, type State } from './state.ts';

/** The rest are only counted. A first isolation of a large cluster can cut any number of flows. */
const BREAKS_LISTED = 1000;

export interface IsolateOptions
  extends IsolationRequest, Pick<CheckContext, 'guarantees' | 'tenantNamespaces' | 'traffic'> {
  readonly grants?: readonly { readonly id: number; readonly ask: Ask }[];
}

type Outcome = Omit<GuaranteeResult, 'name' | 'tenant'>;

export type Isolation = Caveated<
  Omit<IsolationPlan, 'policies' | 'edit'> & {
    readonly manifests: readonly Policy[];
    readonly yaml: string;
    /** The ids of the manifests that differ from what is there, and of the policies to delete with them. */
    readonly put: readonly string[];
    readonly delete: readonly string[];
    /** Of its guarantee. Where it leaves the decision to NetworkPolicies, they are left out. Absent for a removal. */
    readonly proof?: { readonly proved: boolean; readonly today: Outcome; readonly anyPod: Outcome };
    /** The pairs of different tenants that NetworkPolicies keep connected, where those decide. */
    readonly leftOpen: number;
    /** In pairs of endpoints. */
    readonly total: Readonly<Record<'opened' | 'closed', number>>;
    readonly withinTenants: Readonly<Record<'opened' | 'closed', number>>;
    /** The policies with ingress rules that it is evaluated before. */
    readonly overrides: readonly string[];
    readonly breaks: readonly Break[];
    readonly moreBreaks: number;
    /** Those that it would cut. */
    readonly grants: readonly (Ask & { readonly id: number })[];
    /** What a review of it would find. */
    readonly findings: readonly ShownFinding[];
  }
>;

export function isolate(state: State, options: IsolateOptions): Isolation {
  const { label, settings, traffic, grants = [] } = options;
  const model = modelOf(state).refinedFor(splitCriteriaFor(state, options));
  const { policies, edit, ...plan } = planIsolation(model, options);
  const impact = propose(model, edit);
  const { before, after } = impact;
  const declared = breaksOf(impact, settings);
  const breaks = traffic ? withSeenBreaks(declared, impact, traffic) : declared;
  const isLeftToTenants = plan.mode === 'pass' || plan.mode === 'baseline';
  const countEach = (count: (half: Impact['opened']) => number): Isolation['total'] => ({
    opened: count(impact.opened),
    closed: count(impact.closed),
  });
  return withCaveats(
    {
      ...plan,
      manifests: policies,
      yaml: policies.map(writePolicy).join('---\n'),
      put: edit.put.map(policyId),
      delete: edit.delete,
      proof: plan.mode && proofOf(isLeftToTenants ? after.adminTiers() : after, plan.guarantee, settings),
      leftOpen: isLeftToTenants ? outcomeOf(after, plan.guarantee, settings).pairs : 0,
      total: countEach((half) => half.count()),
      withinTenants: countEach((half) => pairsWithinValues(half, label)),
      overrides: plan.mode ? overriddenBy(policies, after) : [],
      breaks: breaks.slice(0, BREAKS_LISTED),
      moreBreaks: Math.max(0, breaks.length - BREAKS_LISTED),
      grants: grants.flatMap(({ id, ask }) => (isDenied(after, ask) && !isDenied(before, ask) ? { id, ...ask } : [])),
      findings: reviewChange(impact, options).map(shownFinding),
    },
    // It is proved for any pod, and so does not miss workloads.
    caveatsOf({ ...state, policies: after.state.policies }).filter(({ code }) => code !== 'no-workloads'),
  );
}

/** An admin's exception for some label fails the proof for any pod, since a new tenant could have that label too. */
function proofOf(model: Model, guarantee: Guarantee, settings?: CheckSettings): NonNullable<Isolation['proof']> {
  const today = outcomeOf(model, guarantee, settings);
  const anyPod = today.status === 'broken' ? today : outcomeOf(model, { ...guarantee, anyPod: true }, settings);
  return { proved: (today.status === 'empty' ? anyPod : today).status === 'holds', today, anyPod };
}

function outcomeOf(model: Model, guarantee: Guarantee, settings?: CheckSettings): Outcome {
  const { name: _name, ...outcome } = checkGuarantees(model, [guarantee], settings)[0]!;
  return outcome;
}

function overriddenBy(policies: readonly Policy[], { policies: all }: Model): string[] {
  const ids = new Set(policies.map(policyId));
  const first = Math.min(...policies.filter(isAdminPolicy).flatMap((policy) => priorityOf(policy) ?? []));
  return all
    .filter(({ id, tier, manifest }) => tier === 'admin' && !ids.has(id) && manifest.spec.ingress)
    .flatMap(({ id, manifest }) => (isAdminPolicy(manifest) && priorityOf(manifest)! > first ? id : []));
}

export interface IsolationStatus extends Partial<Pick<IsolationPlan, 'tenants' | 'unused' | 'guarantee'>> {
  readonly label: string;
  readonly mode?: IsolationMode;
  /** Its policies are not what the namespaces of today call for. */
  readonly behind: boolean;
  /** The values that have no code yet. */
  readonly waiting: readonly string[];
  /** Why it cannot be brought up to date. */
  readonly problem?: string;
  /** An open change that edits the policies which are behind. */
  readonly change?: number;
}

/** How each installed isolation stands. It proves nothing, so a page may ask at every visit. */
export function isolationStatuses(
  model: Model,
  settings?: CheckSettings,
  proposals: readonly RequestedPriority[] = [],
): IsolationStatus[] {
  return isolatedLabels(model.state.policies).map((label) => {
    try {
      const { mode, tenants, added, unused, edit, guarantee } = planIsolation(model, { label, settings, proposals });
      const edited = [...edit.put.map(policyId), ...edit.delete];
      const change = proposals.findLast(({ policy }) => edited.includes(policy))?.change;
      return { label, mode, tenants, behind: edited.length > 0, waiting: added, unused, guarantee, change };
    } catch (error) {
      if (!(error instanceof CannotIsolate)) throw error;
      return { label, behind: true, waiting: [], problem: error.message };
    }
  });
}
