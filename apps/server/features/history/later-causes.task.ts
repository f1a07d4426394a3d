import { isDeepStrictEqual } from 'node:util';
import type { AtRevision, Flow } from '#contracts';
import { type Model, propose } from '#engine';
import type { Policy } from '#manifests';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import { recordedFlow, traceIfPresent } from './recorded-flow.ts';

interface Search extends Flow, AtRevision {
  /** The merge that gave the flow its verdict. */
  readonly first: number;
  /** The merges since then, newest first. */
  readonly merges: readonly number[];
}

/** The form to give each policy again. One without a form did not exist. */
type Undoing = ReadonlyMap<string, Policy | undefined>;

/**
 * The later merges that would keep a verdict if the one that caused it were undone. It asks the history in which that
 * merge never happened for its last flip, and goes on until undoing all that it has found turns the verdict.
 */
export default defineRevisionTask(import.meta.url, async (viewed, search: Search, models): Promise<number[]> => {
  const { from, to, protocol, port, first, merges } = search;
  const asked = { from, to, protocol, port };
  const { verdict } = viewed.view.trace(asked);
  const flow = await recordedFlow(viewed, asked, models);
  if (!flow) return [];
  const modelAt = async (revision: number): Promise<Model> =>
    (await models.at({ cluster: viewed.cluster, revision })).model;
  const holdsAt = async (revision: number, undoing: Undoing): Promise<boolean> =>
    traceIfPresent(undone(await modelAt(revision), undoing), flow)?.verdict === verdict;
  const lastFlip = async (since: number, undoing: Undoing): Promise<number | undefined> => {
    if (!(await holdsAt(viewed.revision, undoing))) return undefined;
    for (const merge of merges.filter((it) => it > since)) {
      if (!(await holdsAt(merge, undoing))) return undefined;
      if (!(await holdsAt(merge - 1, undoing))) return merge;
    }
    return undefined;
  };

  const causes: number[] = [];
  let undoing: Undoing = new Map();
  for (let cause: number | undefined = first; cause !== undefined; cause = await lastFlip(cause, undoing)) {
    causes.push(cause);
    undoing = new Map([...undoingOf(await modelAt(cause - 1), await modelAt(cause)), ...undoing]);
  }
  return causes.slice(1);
});

function formsOf({ policies }: Model): Map<string, Policy> {
  return new Map(policies.map(({ id, manifest }) => [id, manifest]));
}

function undoingOf(before: Model, after: Model): Undoing {
  const [was, is] = [formsOf(before), formsOf(after)];
  const edited = [...was.keys(), ...is.keys()].filter((id) => !isDeepStrictEqual(was.get(id), is.get(id)));
  return new Map(edited.map((id) => [id, was.get(id)]));
}

function undone(model: Model, undoing: Undoing): Model {
  const put = [...undoing.values()].filter((form) => form !== undefined);
  const deleted = model.policies.map(({ id }) => id).filter((id) => undoing.has(id) && !undoing.get(id));
  return propose(model, { put, delete: deleted }).after;
}
