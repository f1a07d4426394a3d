import type { Evidence } from '../evidence.ts';
import type { Sent } from '../ledger.ts';
import { type Check, rewriting } from './check.ts';

/** Acknowledged by a primary whose standby never had it. Nothing else excuses a command from being in the log. */
export function wasLost({ key, records, acknowledged, era }: Sent, { failovers }: Evidence): boolean {
  return acknowledged && (failovers[era]?.lost ?? []).some((it) => it.requestId === key && it.type === records);
}

/** Asking for a revert that is already open is answered with that one, and records nothing. */
function joinedOpenRevert({ key, path, acknowledged, change, era }: Sent, { events, failovers }: Evidence): boolean {
  if (!acknowledged || !path.endsWith('/revert')) return false;
  return [...events, ...(failovers[era]?.lost ?? [])].some(
    (it) =>
      it.type === 'ChangeSubmitted' &&
      it.requestId !== key &&
      it.change === change &&
      path === `/changes/${it.reverts}/revert`,
  );
}

export const commandsActOnce: Check = {
  claim: 'Every acknowledged command is in the log exactly once, unless a failover lost it, and no refused one is',
  *breaches(evidence) {
    const { sent, events } = evidence;
    const recorded = new Map<string, (number | undefined)[]>();
    for (const event of events) {
      const name = `${event.requestId} ${event.type}`;
      recorded.set(name, [...(recorded.get(name) ?? []), 'change' in event ? event.change : undefined]);
    }
    for (const command of sent) {
      const { key, path, records, acknowledged, change } = command;
      const found = recorded.get(`${key} ${records}`) ?? [];
      if (wasLost(command, evidence)) {
        if (found.length > 0) yield `${key} was lost, and acted again though nobody sent it again.`;
      } else if (joinedOpenRevert(command, evidence)) {
        if (found.length > 0) yield `${key} was answered with an open revert, and made another.`;
      } else if (found.length !== Number(acknowledged)) {
        yield `${key} to ${path} was ${acknowledged ? 'acknowledged' : 'refused'}, and has ${found.length} ${records} events.`;
      } else if (acknowledged && found[0] !== change) {
        yield `${key} was answered with change ${change}, but acted on change ${found[0]}.`;
      }
    }
  },
  forgeries: {
    'a lost command': rewriting('ChangeSubmitted', () => []),
    'a command that acted twice': rewriting('ChangeApproved', (event) => [event, event]),
    'a refused command that acted': ({ sent }) => ({ sent: sent.map((each) => ({ ...each, acknowledged: false })) }),
  },
};

export const lossesAreReported: Check = {
  claim: "Every acknowledged command that a failover lost is named in a process's log, and no other is",
  *breaches(evidence) {
    for (const command of evidence.sent.filter((each) => wasLost(each, evidence))) {
      if (!evidence.failovers[command.era]!.reported.includes(command.key)) yield `${command.key} was lost in silence.`;
    }
    for (const { lost, reported } of evidence.failovers) {
      const wrongly = reported.filter((key) => !lost.some(({ requestId }) => requestId === key));
      yield* wrongly.map((key) => `${key} was reported as lost, and is not.`);
    }
  },
  forgeries: {
    'a loss in silence': ({ sent, events, failovers }) => ({
      sent: sent.map((each) => ({ ...each, era: failovers.length })),
      failovers: [...failovers, { lost: events, reported: [] }],
    }),
    'a false alarm': ({ failovers }) => ({ failovers: [...failovers, { lost: [], reported: ['command-1'] }] }),
  },
};

export const outagesAreSurvived: Check = {
  claim: 'Each process ended by itself only for a failover, the probes told the truth, and no answer was a 500',
  breaches: ({ exits, failovers, untrueProbes, failedRequests }) => [
    ...exits
      .filter(({ count }) => count !== failovers.length)
      .map(({ role, count }) => `A ${role} process ended ${count} times in ${failovers.length} failovers.`),
    ...untrueProbes,
    ...failedRequests,
  ],
  forgeries: { 'a crash': ({ exits }) => ({ exits: exits.map((each) => ({ ...each, count: each.count + 1 })) }) },
};
