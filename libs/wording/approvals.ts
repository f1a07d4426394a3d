// Approval rules, and what they ask of a change, in words.
import { describePorts, describeSelector, type Ports } from '#engine';
import type { Selector } from '#manifests';

interface Rule {
  readonly into?: Selector;
  readonly outOf?: Selector;
  readonly ownSideOnly?: boolean;
  readonly otherTenants?: boolean;
}

interface Need {
  readonly kind: string;
  readonly rule?: string;
  readonly reason?: string;
  readonly tenant?: string;
  readonly group?: string;
  readonly standsIn?: keyof typeof STAND_INS;
  readonly afterGrants?: boolean;
  readonly tooFew?: boolean;
  readonly openings?: readonly { readonly from?: string; readonly to?: string; readonly ports: Ports }[];
  readonly moreOpenings?: boolean;
}

const STAND_INS = {
  unnamed: 'with namespaces that it does not name, which any team may have',
  future: 'with a namespace that does not exist yet, which any team may get',
  'too-many': 'with more teams than can be asked',
  'no-members': 'with a team that has too few members to answer',
};

/** What a rule is about. It completes "Opening ...". */
export function ruleSubjectWords({ into, outOf, ownSideOnly, otherTenants }: Rule): string {
  if (otherTenants) return 'to or from another tenant';
  const place = (selector: Selector): string =>
    describeSelector(selector) ? `namespaces with ${describeSelector(selector)}` : 'any namespace';
  const ways = [into && `into ${place(into)}`, outOf && `out of ${place(outOf)}`].filter(Boolean);
  return ways.join(' or ') + (ownSideOnly ? ', on their own side' : '');
}

/** Why a rule asks, in sentences. */
export function ruleCauseWords({ kind, rule, reason, tenant, group, standsIn, afterGrants, tooFew }: Need): string {
  const other = standsIn ? STAND_INS[standsIn] : `with team ${tenant}`;
  const opens = kind === 'group' ? 'with namespaces that the rule may guard' : other;
  return [
    `Rule ${rule}${reason ? ` (${reason})` : ''}: this opens a connection ${opens}${afterGrants ? ', once a grant has ended' : ''}.`,
    ...(tooFew
      ? [`Too few people in group ${group} can approve here. An admin can add someone, or remove the rule.`]
      : []),
  ].join(' ');
}

export function openingLines({ openings = [], moreOpenings }: Need): string[] {
  const lines = openings.map(
    ({ from = 'unnamed sources', to = 'unnamed destinations', ports }) => `${from} → ${to} on ${describePorts(ports)}`,
  );
  return moreOpenings ? [...lines, 'and more'] : lines;
}
