import { linkReport, reportedConnection } from '#analysis';
import type { ReportQuery } from '#contracts';
import type { NamespaceReport, ReportedConnection } from '#wording';
import { discloseRule } from '../../core/access/disclosure.ts';
import { defineLiveTask } from '../../core/analysis/live-task.ts';
import { dateLinks, type Opening, type Stretch } from './dating.ts';

interface Question extends ReportQuery {
  readonly openings: readonly Opening[];
  /** What the agent sees now says nothing of another time. */
  readonly isPast: boolean;
}

interface Answer extends Omit<NamespaceReport, 'connections'> {
  readonly connections: readonly (ReportedConnection & { readonly opened?: Omit<Stretch, 'ports'> })[];
}

export default defineLiveTask(import.meta.url, async (viewed, question: Question, models): Promise<Answer> => {
  const { cluster, revision, state, view, live } = viewed;
  const { namespace, openings, searchSeconds, isPast } = question;
  const { links, ...rest } = linkReport(state, question, view, (rule) => discloseRule(view.scope, rule));
  const deadline = performance.now() + searchSeconds * 1000;
  const { stretches, finished } = await dateLinks(
    links.filter(({ hosted }) => !hosted),
    {
      revision,
      openings,
      hasTimeLeft: () => performance.now() < deadline,
      async modelAt(earlier) {
        const { inventory, model } = await models.at({ cluster, revision: earlier });
        return inventory && model;
      },
    },
  );
  const connections = links.flatMap((whole) => {
    // A doubt can quote an admin's rule. A trace tells a tenant as much of it as it may know.
    const link = view.scope.everything || whole.hosted ? whole : { ...whole, reason: undefined };
    const dated = stretches.get(whole)?.map(({ ports, ...opened }) => ({ ...reportedConnection(link, ports), opened }));
    return dated ?? reportedConnection(link);
  });
  const answer = { ...rest, connections, ...(!finished && ({ searchUnfinished: true } as const)) };
  return isPast ? answer : live.caveated(answer, { touching: [namespace] });
});
