import {
  DIRECTIONS,
  judge,
  memo,
  overridersOf,
  peersOf,
  type Direction,
  type Judgement,
  type Model,
  type Region,
  type Rule,
  type Term,
  type Topology,
} from '#engine/internal';
import type { NetworkPolicy } from '#manifests';
import { adminStripes, type Stripe } from '../admin-regions.ts';
import { defineCheck, type CheckInput, type FindingDraft } from '../check.ts';
import { flowsOfTerms } from '../flows/of-rules.ts';
import { listed, ruleName, ruleOfPolicy } from '../words.ts';
import { isNetwork, type Party, rulesOf, withheldPeers, type WrittenRule } from '../written.ts';

const REMEDY = 'Remove it, or ask an admin to Pass these flows, which leaves them to NetworkPolicies.';

export const overriddenByAdmin = defineCheck({
  id: 'overridden-by-admin',
  severity: 'warning',
  tenantsSee: 'policies',
  reports: 'A NetworkPolicy rule, or one of its peers, that cannot take effect because an admin policy decides first.',
  why:
    'A tenant cannot read admin policies, and will wait in vain for a connection that it has allowed. Where the admin ' +
    'tier allows it all anyway, the finding is only for information.',
  remedy: REMEDY,
  *find(input) {
    const { model, adminTiers, subjects } = input;
    const { topology } = model;
    for (const direction of DIRECTIONS) {
      if (!model.rows[direction].terms.some(({ rule }) => rule.tier === 'admin')) continue;
      const stripesIn = stripesByNamespace(input, direction);
      for (const policy of (adminTiers ? model.policies : input.policies).filter(isNetwork)) {
        if (!policy.subjects.intersects(subjects[direction])) continue;
        for (const { rule, path, peers, terms } of rulesOf(policy)) {
          if (rule.direction !== direction) continue;
          const stripes = stripesIn(policy.manifest.metadata.namespace);
          const decidersOf = (some: readonly Party[], own: readonly Term[]): Rule[] => {
            const today = decidersToday(topology, stripes, own);
            const isOpen = today.length === 0 && some.length > 0 && withheldPeers(topology, some).length > 0;
            return isOpen ? decidersInAnyNamespace(model, policy.manifest, rule, some) : today;
          };
          const deciders = decidersOf(peers, terms);
          if (deciders.length > 0) {
            yield faultOf(topology, `Rule ${ruleName(rule)}`, { path, peers, terms }, deciders);
            continue;
          }
          for (const peer of peers.length > 1 ? peers : []) {
            const own = terms.filter((term) => peer.pods && peersOf(term) === topology.select(peer.pods));
            const ofPeer = own.length > 0 ? decidersOf([peer], own) : [];
            const part = { path: peer.path, peers: [peer], terms: own };
            if (ofPeer.some(isDeny)) yield faultOf(topology, `This peer of rule ${ruleName(rule)}`, part, ofPeer);
          }
        }
      }
    }
  },
});

/** A tenant isolation makes a stripe for each tenant, and an ingress rule can meet only those in its own namespace. */
function stripesByNamespace(input: CheckInput, direction: Direction): (namespace: string) => readonly Stripe[] {
  const known = new Map<string, Stripe[]>();
  return (namespace) => {
    const stripes = adminStripes(input, direction);
    if (direction === 'egress') return stripes;
    const own = input.model.topology.inNamespace(namespace);
    return memo(known, namespace, () => stripes.filter(({ destinations }) => destinations.intersects(own)));
  };
}

function isDeny({ action }: Rule): boolean {
  return action === 'Deny';
}

const judgements = new WeakMap<Region, Judgement>();

/** The admin rules that decide all that some terms match. None if they leave any of it. */
function decidersToday(topology: Topology, stripes: readonly Stripe[], terms: readonly Term[]): Rule[] {
  const deciders = new Set<Rule>();
  for (const term of terms) {
    for (const { sources, destinations, ports } of flowsOfTerms(topology, [term]).blocks) {
      for (const stripe of stripes) {
        for (const region of stripe.destinations.intersects(destinations) ? stripe.regions : []) {
          if (region.family !== (term.family ?? region.family) || !region.sources.intersects(sources)) continue;
          const { hits, undecided } = memo(judgements, region, () =>
            judge(region.matches.filter((match) => match.term.rule.tier === 'admin')),
          );
          if (undecided.intersects(ports)) return [];
          for (const hit of hits) if (hit.ports.intersects(ports)) deciders.add(hit.term.rule);
        }
      }
    }
  }
  return [...deciders];
}

/**
 * A tenant's model cannot tell which namespaces have some labels, so this asks about any that could have them. It asks
 * about all their pods, since an admin rule's pod selector may spell out another tenant's labels.
 */
function decidersInAnyNamespace(model: Model, manifest: NetworkPolicy, rule: Rule, peers: readonly Party[]): Rule[] {
  const { direction } = rule;
  const { from, to, ports } = manifest.spec[direction]![rule.index!]!;
  const asked = peers
    .map(({ path }) => (from ?? to)![Number(path.at(-1))]!)
    .map((peer) => (peer.namespaceSelector ? { namespaceSelector: peer.namespaceSelector } : peer));
  const only = { ports, [direction === 'ingress' ? 'from' : 'to']: asked };
  return overridersOf(model.state, { ...manifest, spec: { ...manifest.spec, [direction]: [only] } }, direction);
}

function faultOf(
  topology: Topology,
  what: string,
  { path, peers, terms }: Omit<WrittenRule, 'rule'>,
  deciders: readonly Rule[],
): FindingDraft {
  const { policy, direction } = terms[0]!.rule;
  const denied = deciders.some(isDeny);
  const key = `${policy} ${direction}`;
  return {
    key: denied ? key : `${key} redundant`,
    outweighs: denied ? [`${key} redundant`] : [],
    flows: flowsOfTerms(topology, terms),
    peers: withheldPeers(topology, peers),
    describe: ({ flows }) => {
      const rules = listed(deciders.map((rule) => `${ruleOfPolicy(rule)} (${rule.action})`).sort());
      const wording = denied
        ? { message: `${what} cannot take effect: all that it matches is decided first by ${rules}.`, remedy: REMEDY }
        : {
            message: `${what} is not needed today: ${rules} comes first.`,
            remedy: 'Keep it as a fallback, or remove it.',
          };
      return { policy, path, ...wording, example: flows.example(topology), ...(!denied && { severity: 'info' }) };
    },
  };
}
