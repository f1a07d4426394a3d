import { Body, Controller, Query } from '@nestjs/common';
import { packetIn } from '#analysis';
import { AclLine, AclTrace, Disagreements, SeenDrops, Suggestion, SuggestionQuery, TrafficList } from '#contracts';
import { TrafficListQuery, TrafficQuery, Unused, type UnusedGrant } from '#contracts';
import { Refusal, scopeOf, seesNamespace } from '#domain';
import { Database } from '#event-store';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Route } from '../../core/api/index.ts';
import { Grants } from '../../core/grants/grants.ts';
import { grantIn } from '../../core/grants/log.ts';
import { partOf, Revisions } from '../../core/revisions/revisions.ts';
import { Traffic } from '../../core/traffic/traffic.ts';
import { History } from './history.ts';
import aclLineTask from './queries/acl-line.task.ts';
import disagreementsTask from './queries/disagreements.task.ts';
import dropsTask from './queries/drops.task.ts';
import listTask from './queries/list.task.ts';
import suggestionTask from './queries/suggestion.task.ts';
import { ownAmong, type WithTraffic } from './queries/traffic-task.ts';
import unusedTask from './queries/unused.task.ts';

@Controller()
export class TrafficController {
  constructor(
    private readonly db: Database,
    private readonly queries: RevisionQueries,
    private readonly revisions: Revisions,
    private readonly traffic: Traffic,
    private readonly history: History,
    private readonly grants: Grants,
  ) {}

  @Route('GET /clusters/:cluster/traffic', {
    summary: 'List the connections that were seen, by who opened them',
    allow: 'read',
    query: TrafficListQuery,
    returns: TrafficList,
  })
  async listTraffic(@AskedBy() asker: Asker, @Query() query: TrafficListQuery): Promise<TrafficList> {
    return this.queries.ask('light', listTask, asker, await this.withTraffic(asker, query));
  }

  @Route('GET /clusters/:cluster/traffic/drops', {
    summary: 'List the flows that were dropped, each with its deciding rule',
    allow: 'read',
    query: TrafficQuery,
    returns: SeenDrops,
  })
  async listDrops(@AskedBy() asker: Asker, @Query() query: TrafficQuery): Promise<SeenDrops> {
    return this.queries.ask(laneOf(asker), dropsTask, asker, await this.withTraffic(asker, query));
  }

  @Route('GET /clusters/:cluster/traffic/unused', {
    summary: 'List the rules and grants that no traffic has used',
    allow: 'read',
    query: TrafficQuery,
    returns: Unused,
  })
  async listUnused(@AskedBy() asker: Asker, @Query() query: TrafficQuery): Promise<Unused> {
    const grants = await this.grantsIn(asker, query.namespaces);
    return this.queries.ask(laneOf(asker), unusedTask, asker, await this.withTraffic(asker, { ...query, grants }));
  }

  @Route('GET /clusters/:cluster/traffic/disagreements', {
    summary: "List the flows whose fate was not Tierline's verdict",
    allow: 'read',
    query: TrafficQuery,
    returns: Disagreements,
  })
  async listDisagreements(@AskedBy() asker: Asker, @Query() query: TrafficQuery): Promise<Disagreements> {
    const at = await this.revisions.resolve(asker.cluster, query.revision);
    const scope = scopeOf(asker.caller, asker.cluster);
    const merges = [...(await this.history.lastMerges(at))].filter(([it]) => it === '' || seesNamespace(scope, it));
    const asked = await this.withTraffic(asker, { ...query, ...at, lastMerges: new Map(merges) });
    return this.queries.ask(laneOf(asker), disagreementsTask, asker, asked);
  }

  @Route('GET /clusters/:cluster/traffic/suggestion', {
    summary: "Write the least NetworkPolicies that keep a namespace's declared and seen flows",
    allow: 'read',
    query: SuggestionQuery,
    returns: Suggestion,
  })
  async suggestPolicies(@AskedBy() asker: Asker, @Query() query: SuggestionQuery): Promise<Suggestion> {
    const { caller, cluster } = asker;
    const { namespace } = query;
    if (!seesNamespace(scopeOf(caller, cluster), namespace)) {
      throw new Refusal('forbidden', 'not-your-namespace', `${namespace} is not your namespace.`, 'Name one of yours.');
    }
    const at = await this.revisions.resolve(cluster, query.revision);
    const others = await this.db.policyVersion.findMany({
      where: { ...partOf(at), namespace, managed: false },
      select: { policy: true },
    });
    const { grants } = await this.grants.granted(cluster, [namespace]);
    const held = [...others.map(({ policy }) => policy), ...grants.flatMap(({ policies }) => policies)];
    return this.queries.ask('light', suggestionTask, asker, await this.withTraffic(asker, { ...query, ...at, held }));
  }

  @Route('POST /clusters/:cluster/traffic/acl-trace', {
    summary: "Trace the packet in one line of OVN's ACL log",
    allow: 'read',
    body: AclLine,
    returns: AclTrace,
  })
  async traceAclLine(@AskedBy() asker: Asker, @Body() body: AclLine): Promise<AclTrace> {
    const { time } = packetIn(body.line).record;
    const at = await this.revisions.placed(await this.revisions.resolve(asker.cluster, body.revision));
    const updates = time ? await this.history.inventoriesSince(at, new Date(time)) : [];
    return this.queries.ask('light', aclLineTask, asker, { ...body, ...at, updates });
  }

  private async withTraffic<Asked>({ cluster }: Asker, query: Asked): Promise<WithTraffic<Asked>> {
    return { ...query, traffic: await this.traffic.ref(cluster) };
  }

  private async grantsIn({ caller, cluster }: Asker, asked: readonly string[] | undefined): Promise<UnusedGrant[]> {
    const { requestsAfter } = await this.revisions.onRecord(cluster);
    const own = ownAmong(scopeOf(caller, cluster), asked);
    const rows = await this.db.grant.findMany({
      where: { cluster, id: { gt: requestsAfter }, endedAt: null, namespaces: own && { hasSome: [...own] } },
      orderBy: { id: 'asc' },
    });
    return rows
      .map(grantIn)
      .flatMap(({ id, flow, holder, grantedAt }) => (flow ? { ...flow, id, holder, grantedAt } : []));
  }
}

/** These trace every flow that the caller sees. */
function laneOf({ caller, cluster }: Asker): 'heavy' | 'light' {
  return scopeOf(caller, cluster).everything ? 'heavy' : 'light';
}
