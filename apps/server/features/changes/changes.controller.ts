import { Body, Controller, Param, Query } from '@nestjs/common';
import { type Command, CommandBus, QueryBus } from '@nestjs/cqrs';
import {
  Approving,
  Change,
  ChangePage,
  ChangeParams,
  ChangeQuery,
  type ChangeSummary,
  ChangeVersion,
  Closing,
  Commenting,
  Draft,
  DraftToRebase,
  DryRun,
  Forcing,
  Impact,
  ImpactPart,
  NewChange,
  type Page,
  Rebase,
  Rebasing,
  RevisedChange,
  VersionParams,
  VersionQuery,
  Waiving,
} from '#contracts';
import { type Actor, CHANGE_LIMITS } from '#domain';
import { Caller, Context, type RequestContext, Route } from '../../core/api/index.ts';
import { Projector } from '../../platform/index.ts';
import { RebaseChange } from './commands/rebase-change.ts';
import { RevertChange } from './commands/revert-change.ts';
import { ReviewChange } from './commands/review-change.ts';
import { ReviseChange } from './commands/revise-change.ts';
import { SubmitChange } from './commands/submit-change.ts';
import type { Proposed } from './proposals.ts';
import { GetChange } from './queries/get-change.ts';
import { GetChangeImpact } from './queries/get-impact.ts';
import { GetChangeVersion } from './queries/get-version.ts';
import { ListChanges } from './queries/list-changes.ts';
import { TryChange } from './queries/try-change.ts';
import { TryRebase } from './queries/try-rebase.ts';

const ON_CHANGE = { params: ChangeParams, returns: Change, waitsItself: true };
// Leaves room for JSON's escapes, so that a large change hits the documented limit on its files first.
const WITH_FILES = { bodyLimit: 2 * CHANGE_LIMITS.bytes };

@Controller()
export class ChangesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly projector: Projector,
  ) {}

  @Route('POST /clusters/:cluster/changes', {
    summary: 'Submit a change',
    allow: 'propose',
    body: NewChange,
    returns: Change,
    status: 201,
    waitsItself: true,
    ...WITH_FILES,
  })
  submitChange(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: NewChange,
  ): Promise<Change> {
    return this.answer(new SubmitChange(context, cluster, body));
  }

  @Route('POST /clusters/:cluster/dry-run', {
    summary: 'Evaluate a change without storing it',
    allow: 'read',
    body: Draft,
    returns: DryRun,
    ...WITH_FILES,
  })
  tryChange(@Caller() caller: Actor, @Param('cluster') cluster: string, @Body() body: Draft): Promise<DryRun> {
    return this.queries.execute(new TryChange(caller, cluster, body));
  }

  @Route('POST /clusters/:cluster/dry-run/rebase', {
    summary: 'Merge a draft with what has merged since its base revision, without storing it',
    allow: 'read',
    body: DraftToRebase,
    returns: Rebase,
    ...WITH_FILES,
  })
  rebaseDraft(
    @Caller() caller: Actor,
    @Param('cluster') cluster: string,
    @Body() draft: DraftToRebase,
  ): Promise<Rebase> {
    return this.queries.execute(new TryRebase(caller, { cluster, draft }));
  }

  @Route('GET /clusters/:cluster/changes', {
    summary: 'List changes, newest first',
    allow: 'read',
    query: ChangeQuery,
    returns: ChangePage,
  })
  listChanges(
    @Caller() caller: Actor,
    @Param('cluster') cluster: string,
    @Query() query: ChangeQuery,
  ): Promise<Page<ChangeSummary>> {
    return this.queries.execute(new ListChanges(caller, cluster, query));
  }

  @Route('GET /changes/:id', { summary: 'Show a change', allow: 'read', ...ON_CHANGE })
  getChange(@Caller() caller: Actor, @Param('id') id: number): Promise<Change> {
    return this.queries.execute(new GetChange(caller, id));
  }

  @Route('GET /changes/:id/impact', {
    summary: "Show a change's impact between two namespaces",
    allow: 'read',
    params: ChangeParams,
    query: ImpactPart,
    returns: Impact,
  })
  getChangeImpact(@Caller() caller: Actor, @Param('id') id: number, @Query() part: ImpactPart): Promise<Impact> {
    return this.queries.execute(new GetChangeImpact(caller, id, part));
  }

  @Route('GET /changes/:id/versions/:version', {
    summary: 'Show one version of a change, and how it differs from another',
    allow: 'read',
    params: VersionParams,
    query: VersionQuery,
    returns: ChangeVersion,
  })
  getChangeVersion(
    @Caller() caller: Actor,
    @Param('id') id: number,
    @Param('version') version: number,
    @Query() { since }: VersionQuery,
  ): Promise<ChangeVersion> {
    return this.queries.execute(new GetChangeVersion(caller, id, version, since));
  }

  @Route('GET /changes/:id/rebase', {
    summary: 'Compare a change with what has merged since, and show what a rebase would give',
    allow: 'read',
    params: ChangeParams,
    returns: Rebase,
  })
  tryRebase(@Caller() caller: Actor, @Param('id') id: number): Promise<Rebase> {
    return this.queries.execute(new TryRebase(caller, { id }));
  }

  @Route('POST /changes/:id/rebase', {
    summary: "Put a change's edits on top of what has merged since",
    allow: 'propose',
    body: Rebasing,
    ...ON_CHANGE,
  })
  rebaseChange(@Context() context: RequestContext, @Param('id') id: number, @Body() body: Rebasing): Promise<Change> {
    return this.answer(new RebaseChange(context, id, body));
  }

  @Route('POST /changes/:id/revise', {
    summary: 'Revise a change, which dismisses its approvals',
    allow: 'propose',
    body: RevisedChange,
    ...ON_CHANGE,
    ...WITH_FILES,
  })
  reviseChange(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() body: RevisedChange,
  ): Promise<Change> {
    return this.answer(new ReviseChange(context, id, body));
  }

  @Route('POST /changes/:id/revert', {
    summary: 'Submit a change that undoes a merged one',
    allow: 'propose',
    body: Closing,
    status: 201,
    ...ON_CHANGE,
  })
  revertChange(@Context() context: RequestContext, @Param('id') id: number, @Body() body: Closing): Promise<Change> {
    return this.answer(new RevertChange(context, id, body.reason));
  }

  @Route('POST /changes/:id/approve', { summary: 'Approve a change', allow: 'review', body: Approving, ...ON_CHANGE })
  approveChange(@Context() context: RequestContext, @Param('id') id: number, @Body() body: Approving): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'approve', { text: body.comment, digest: body.digest }));
  }

  @Route('POST /changes/:id/request-changes', {
    summary: 'Hold a change until its policies are revised',
    allow: 'review',
    body: Commenting,
    ...ON_CHANGE,
  })
  requestChanges(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() body: Commenting,
  ): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'request-changes', { text: body.comment }));
  }

  @Route('POST /changes/:id/reject', { summary: 'Reject a change', allow: 'review', body: Closing, ...ON_CHANGE })
  rejectChange(@Context() context: RequestContext, @Param('id') id: number, @Body() body: Closing): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'reject', { text: body.reason }));
  }

  @Route('POST /changes/:id/withdraw', { summary: 'Withdraw a change', allow: 'propose', body: Closing, ...ON_CHANGE })
  withdrawChange(@Context() context: RequestContext, @Param('id') id: number, @Body() body: Closing): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'withdraw', { text: body.reason }));
  }

  @Route('POST /changes/:id/evaluate', {
    summary: 'Evaluate a change again, after a failure',
    allow: 'propose',
    ...ON_CHANGE,
  })
  evaluateChange(@Context() context: RequestContext, @Param('id') id: number): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'evaluate'));
  }

  @Route('POST /changes/:id/comment', {
    summary: 'Comment on a change',
    allow: 'propose',
    body: Commenting,
    ...ON_CHANGE,
  })
  commentOnChange(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() body: Commenting,
  ): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'comment', { text: body.comment }));
  }

  @Route('POST /changes/:id/waive', {
    summary: 'Waive one error finding',
    allow: 'oversee',
    body: Waiving,
    ...ON_CHANGE,
  })
  waiveFinding(@Context() context: RequestContext, @Param('id') id: number, @Body() body: Waiving): Promise<Change> {
    return this.answer(
      new ReviewChange(context, id, 'waive', { text: body.reason, fingerprint: body.fingerprint, digest: body.digest }),
    );
  }

  @Route('POST /changes/:id/emergency-merge', {
    summary: 'Merge without approvals or waivers',
    allow: 'administer',
    body: Forcing,
    ...ON_CHANGE,
  })
  mergeInEmergency(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() body: Forcing,
  ): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'emergency-merge', { text: body.reason, digest: body.digest }));
  }

  @Route('POST /changes/:id/emergency-review', {
    summary: 'Review an emergency merge after the fact',
    allow: 'oversee',
    body: Commenting,
    ...ON_CHANGE,
  })
  reviewEmergency(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() body: Commenting,
  ): Promise<Change> {
    return this.answer(new ReviewChange(context, id, 'emergency-review', { text: body.comment }));
  }

  private async answer(command: Command<Proposed> & { context: RequestContext }): Promise<Change> {
    const { result, position, kept } = await this.commands.execute<Proposed>(command);
    await this.projector.caughtUp(position);
    const change = await this.queries.execute(new GetChange(command.context.caller, result));
    return kept?.length ? { ...change, kept } : change;
  }
}
