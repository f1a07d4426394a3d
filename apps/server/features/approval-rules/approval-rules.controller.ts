import { Body, Controller, Param } from '@nestjs/common';
import { ApprovalRule, ApprovalRuleList } from '#contracts';
import { type ApprovalRule as Rule, updateSettings, withApprovalRule, withoutApprovalRule } from '#domain';
import { Database, EventStore } from '#event-store';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Context, type RequestContext, Route } from '../../core/api/index.ts';
import { decideOnCluster } from '../../core/clusters/log.ts';
import { approversIn } from '../../core/identity/approvers.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import guardedTask from './guarded.task.ts';

/** The rules are a part of a cluster's settings. These routes edit one at a time, so that two admins undo nothing. */
@Controller()
export class ApprovalRulesController {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly revisionQueries: RevisionQueries,
  ) {}

  @Route('GET /clusters/:cluster/approval-rules', {
    summary: "List a cluster's approval rules",
    allow: 'read-all',
    returns: ApprovalRuleList,
  })
  async listApprovalRules(@AskedBy() asker: Asker): Promise<ApprovalRuleList> {
    const { cluster } = asker;
    const { revision, settings } = await this.revisions.facts(await this.revisions.resolve(cluster));
    const { approvalRules: rules = [] } = settings;
    const guarded = await this.revisionQueries.ask('light', guardedTask, asker, { revision, rules });
    const items = rules.map(async (rule, index) => {
      if (rule.group === undefined) return rule;
      return { ...rule, guards: guarded[index], approvers: (await approversIn(this.db, cluster, rule.group)).length };
    });
    return { items: await Promise.all(items) };
  }

  @Route('POST /clusters/:cluster/approval-rules', {
    summary: 'State an approval rule, replacing any of the same name',
    allow: 'administer',
    body: ApprovalRule,
  })
  putApprovalRule(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() rule: ApprovalRule,
  ): Promise<void> {
    return this.edit(context, cluster, (rules) => withApprovalRule(rules, rule));
  }

  @Route('DELETE /clusters/:cluster/approval-rules/:name', { summary: 'Remove an approval rule', allow: 'administer' })
  removeApprovalRule(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Param('name') name: string,
  ): Promise<void> {
    return this.edit(context, cluster, (rules) => withoutApprovalRule(rules, name));
  }

  private async edit(
    context: RequestContext,
    cluster: string,
    edited: (rules: readonly Rule[]) => Rule[],
  ): Promise<void> {
    await this.store.execute(context, async (work) => {
      await decideOnCluster(work, cluster, (state) =>
        updateSettings(state, { approvalRules: edited(state.settings.approvalRules ?? []) }),
      );
    });
  }
}
