import { Injectable } from '@nestjs/common';
import type { AttributedRule, Decision, Origin, RevisionSummary } from '#contracts';
import { scopeOf } from '#domain';
import { groupBy, memo } from '#engine';
import { Database, type Rows } from '#event-store';
import type { Policy } from '#manifests';
import { seesPolicy } from '../../core/access/disclosure.ts';
import type { Asker } from '../../core/analysis/revision-queries.ts';
import { revisionSummary } from '../../core/clusters/queries/revisions.ts';
import { ownerOfVersion } from '../../core/revisions/revisions.ts';
import { ruleHashes, type RuleHashes } from './written-rule.ts';

/** Who stands behind rules and revisions, as far as the caller may know. Reports and blame both ask it. */
@Injectable()
export class Origins {
  constructor(private readonly db: Database) {}

  async ofRevisions({ caller, cluster }: Asker, numbers: Iterable<number>): Promise<Map<number, Origin>> {
    const scope = scopeOf(caller, cluster);
    const rows = await this.db.revision.findMany({ where: { cluster, number: { in: [...new Set(numbers)] } } });
    return new Map(rows.map((row) => [row.number, originOf(revisionSummary(scope, row))]));
  }

  /** Gives a function that adds to any of these rules, which are those of `revision`, what wrote it. */
  async ofRules(
    asker: Asker,
    revision: number,
    rules: readonly Decision[],
  ): Promise<(rule: Decision) => AttributedRule> {
    const { caller, cluster } = asker;
    const scope = scopeOf(caller, cluster);
    const readable = rules.filter(({ policy }) => policy !== undefined && seesPolicy(scope, policy));
    const versions = await this.db.policyVersion.findMany({
      where: { cluster, policy: { in: [...new Set(readable.map(({ policy }) => policy!))] }, since: { lte: revision } },
      orderBy: { since: 'desc' },
    });
    const byPolicy = groupBy(versions, ({ policy }) => policy);
    const hashes = { egress: new Map<Version, RuleHashes>(), ingress: new Map<Version, RuleHashes>() };
    const writers = new Map<string, Version>();
    for (const rule of readable) {
      const { policy, direction, ruleIndex } = rule;
      const hashesOf = (version: Version): RuleHashes =>
        memo(hashes[direction], version, () => ruleHashes(JSON.parse(version.manifest) as Policy, direction));
      memo(writers, keyOf(rule), () => firstWith(byPolicy.get(policy!)!, ruleIndex, hashesOf));
    }

    const origins = await this.ofRevisions(
      asker,
      [...writers.values()].map(({ since }) => since),
    );
    return (rule) => {
      const writer = writers.get(keyOf(rule));
      if (!writer) return rule;
      const origin = origins.get(writer.since)!;
      // A revision's summary names only the first few of others' edits, but no other inventory update writes a rule.
      const written: Origin = origin.kind === 'inventory' ? { ...origin, kind: 'other-owner' } : origin;
      return { ...rule, written, owner: ownerOfVersion(byPolicy.get(writer.policy)![0]) };
    };
  }
}

type Version = Rows.PolicyVersion;

function keyOf({ policy, direction, ruleIndex }: Decision): string {
  return `${policy} ${direction} ${ruleIndex}`;
}

/** Goes back from a policy's present version for as long as the one before, without a gap, had the same rule. */
function firstWith(
  [present, ...earlier]: readonly [Version, ...Version[]],
  ruleIndex: number | undefined,
  hashesOf: (version: Version) => RuleHashes,
): Version {
  const wanted = hashesOf(present).get(ruleIndex)!;
  let first = present;
  for (const version of earlier) {
    if (version.until !== first.since || ![...hashesOf(version).values()].includes(wanted)) break;
    first = version;
  }
  return first;
}

function originOf(summary: RevisionSummary): Origin {
  const { number: revision, at, by, change } = summary;
  return { revision, at, kind: kindOf(summary), by, change };
}

function kindOf({ cause, change, others }: RevisionSummary): Origin['kind'] {
  if (change?.emergencyBy) return 'emergency';
  if (change?.ends) return 'grant-ended';
  if (change) return change.approvers.length > 0 ? 'approved' : 'auto-merged';
  if (cause === 'merge') return 'undisclosed';
  if (cause === 'inventory') return others ? 'other-owner' : 'inventory';
  return cause === 'adopted' ? 'adopted' : 'settings';
}
