import { Injectable, Module } from '@nestjs/common';
import type { AccessRequestState, ChangeState, ClusterState, GrantState, PolicyEdit, Tenant } from '#domain';
import {
  accessRequests,
  editedNamespaces,
  grantOfChange,
  grantOfRequest,
  namespaceOf,
  policiesHeldBy,
  splitKeeping,
  wholeContent,
} from '#domain';
import { groupBy } from '#engine';
import { Database, EventStore, type Work } from '#event-store';
import type { Ask, Granted } from '#generators';
import { appendToGrant, grantIn, loadGrant } from './log.ts';

/** What is granted without a change, and with it. */
export interface GrantsAround {
  readonly before: Granted;
  readonly after: Granted;
}

interface Found {
  readonly states: string[];
  readonly byHand: string[];
  readonly keeping: string[];
  readonly request: number | null;
}

/** What evaluating and merging a change need to know of grants. */
@Injectable()
export class Grants {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
  ) {}

  /** In some namespaces, or in all. */
  async granted(cluster: string, namespaces?: readonly string[]): Promise<Granted> {
    return grantedOf(await this.find(cluster, namespaces));
  }

  /** What the grants in force let through, whoever wrote their policies. */
  async flows(cluster: string): Promise<{ id: number; ask: Ask }[]> {
    const rows = await this.db.lookUp<{ state: string }>`
      SELECT state FROM grants JOIN clusters ON name = cluster
      WHERE cluster = ${cluster} AND ended_at IS NULL AND id > requests_after ORDER BY id`;
    return rows.map(grantIn).flatMap(({ id, flow }) => (flow ? { id, ask: flow } : []));
  }

  /** `byHand` has those whose policies people wrote, newest first, if the edits are all of NetworkPolicies or with `always`. */
  async around(
    cluster: string,
    edits: readonly Pick<PolicyEdit, 'policy'>[],
    change?: Pick<Partial<ChangeState>, 'id' | 'ends'>,
    always = false,
  ): Promise<GrantsAround & { byHand: GrantState[] }> {
    const ids = edits.map(({ policy }) => policy);
    const isLocal = ids.every((id) => namespaceOf(id) !== undefined);
    const found = await this.find(cluster, isLocal ? editedNamespaces(edits) : undefined, change?.id, always);
    const before = grantedOf(found);
    const byHand = found.byHand.map((state) => grantIn({ state }));
    const staying = before.grants.filter(({ id }) => id !== change?.ends);
    // A keeping policy that someone edits by hand becomes their own.
    const untouched = before.keeping.filter((id) => !ids.includes(id));
    if (found.request === null) return { byHand, before, after: { grants: staying, keeping: untouched } };

    const request = await this.request(found.request);
    const { policies, keeping } = splitKeeping(request, ids);
    const asked = { id: request.request, ask: request.flow, policies, agreedIn: [] };
    return { byHand, before, after: { grants: [...staying, asked], keeping: [...untouched, ...keeping] } };
  }

  /** Appends what a merge means for grants. `change` is already merged. */
  async follow(work: Work, change: ChangeState, cluster: ClusterState, tenants: readonly Tenant[]): Promise<void> {
    const { id, proposal, evaluation, mergedAs, reverts, ends, version } = change;
    const at = new Date();
    const carried = groupBy(evaluation?.upkeep?.edits.filter(({ grant }) => grant) ?? [], ({ grant }) => grant!);
    for (const [grant, edits] of carried) {
      const holding = { content: wholeContent(change), policies: edits.map(({ policy }) => policy), since: mergedAs! };
      appendToGrant(work, await loadGrant(work, grant), [{ type: 'GrantCarried', carriedBy: id, holding }]);
    }
    if (ends) return;
    // A revert that was revised may leave a part in force, which must still end on its date.
    if (reverts && version === 1) await this.endReverted(work, reverts, change);

    const asked = await this.db.accessRequest.findFirst({ where: { cluster: cluster.name, change: id } });
    // Only a person hands a policy over, so the revert of a handover is reviewed.
    const expires = proposal.expiresAt && proposal.edits.every(({ handsOver }) => !handsOver);
    if (asked) {
      appendToGrant(work, asked, [grantOfRequest(await this.request(asked.id), change, { tenants, at })]);
    } else if (expires && cluster.settings.review.autoExpire) {
      appendToGrant(work, { id: await work.next('access-request'), cluster: cluster.name }, [
        grantOfChange(change, at),
      ]);
    }
  }

  private async endReverted(
    work: Work,
    reverted: number,
    { id: removedBy, author, proposal }: ChangeState,
  ): Promise<void> {
    const row = await this.db.grant.findFirst({ where: { change: reverted, kind: 'change', endedAt: null } });
    const grant = row && (await loadGrant(work, row.id));
    if (!grant || grant.ended) return;
    const ended = { cause: 'revoked', by: author, text: proposal.description, removedBy } as const;
    appendToGrant(work, grant, [{ type: 'GrantEnded', ...ended }]);
  }

  private async request(id: number): Promise<AccessRequestState> {
    return (await this.store.load(accessRequests, String(id)))!;
  }

  /** Every evaluation asks this, so it is one statement. */
  private async find(cluster: string, namespaces?: readonly string[], change = 0, always = false): Promise<Found> {
    const [everywhere, within] = [namespaces === undefined, namespaces ?? []];
    const [found] = await this.db.lookUp<Found>`
      SELECT ARRAY(
        SELECT state FROM grants
        WHERE ended_at IS NULL AND grants.cluster = name AND id > requests_after AND kind = 'written'
          AND (${everywhere} OR namespaces && ${within})
        ORDER BY id) AS states,
      ARRAY(
        SELECT state FROM grants
        WHERE ended_at IS NULL AND grants.cluster = name AND id > requests_after AND kind <> 'written'
          AND CASE WHEN ${everywhere} THEN ${always} ELSE namespaces && ${within} OR cardinality(namespaces) = 0 END
        ORDER BY id DESC) AS "byHand",
      ARRAY(
        SELECT policy FROM keeping_policies JOIN policy_versions USING (cluster, policy, since)
        WHERE cluster = name AND until IS NULL AND (${everywhere} OR namespace = ANY(${within}))
        ORDER BY policy) AS keeping,
      (SELECT id FROM access_requests WHERE access_requests.cluster = name AND change = ${change}) AS request
      FROM clusters WHERE name = ${cluster}`;
    return found ?? { states: [], byHand: [], keeping: [], request: null };
  }
}

function grantedOf({ states, keeping }: Found): Granted {
  const grants = states.map((state) => grantIn({ state }));
  return {
    grants: grants.map((it) => ({ id: it.id, ask: it.flow!, policies: policiesHeldBy(it), agreedIn: it.agreedIn })),
    keeping,
  };
}

@Module({ providers: [Grants], exports: [Grants] })
export class GrantsInForceModule {}
