import { Injectable } from '@nestjs/common';
import type { GrantState, Rulebook, RuleRequirement } from '#domain';
import { Analysis } from '../../core/analysis/analysis.ts';
import { Grants } from '../../core/grants/grants.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { Removals } from '../changes/removals.ts';
import extensionRulesTask from './extension-rules.task.ts';

/** A later end is a new access, so it meets the approval rules of its day, also those that the grant did not. */
@Injectable()
export class ExtensionRules {
  constructor(
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly grants: Grants,
    private readonly removals: Removals,
  ) {}

  async requirements(grant: GrantState, book: Rulebook): Promise<RuleRequirement[]> {
    if (book.rules.length === 0 || grant.ended) return [];
    const { cluster } = grant;
    const at = await this.revisions.resolve(cluster);
    const { content, edits } = await this.removals.of(grant, at);
    const { before: granted, byHand } = await this.grants.around(cluster, edits, undefined, true);
    const removal = { put: content.put, delete: content.delete };
    const input = { at, removal, granted, byHand: await this.removals.undoings(byHand, at), book };
    return this.analysis.run(extensionRulesTask, input, { lane: 'light', turn: `${cluster}/grants` });
  }
}
