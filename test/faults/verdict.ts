import { changesComeToRest, mergesAreReviewed, nothingIsOverwritten } from './checks/changes.ts';
import { type Check, eventsOf } from './checks/check.ts';
import { commandsActOnce, lossesAreReported, outagesAreSurvived, wasLost } from './checks/commands.ts';
import { gitIsCurrent } from './checks/git.ts';
import { chainHolds, tablesCanBeRebuilt } from './checks/storage.ts';
import type { Evidence } from './evidence.ts';

const CHECKS = [
  commandsActOnce,
  lossesAreReported,
  changesComeToRest,
  mergesAreReviewed,
  nothingIsOverwritten,
  gitIsCurrent,
  chainHolds,
  tablesCanBeRebuilt,
  outagesAreSurvived,
];
const SHOWN = 10;

/** Prints what happened and what the checks make of it, and says whether all held. */
export function judge(evidence: Evidence): boolean {
  const { sent, events } = evidence;
  const acknowledged = sent.filter((each) => each.acknowledged).length;
  const retried = sent.filter(({ attempts }) => attempts > 1).length;
  console.log(`\n${sent.length} commands: ${acknowledged} acknowledged, ${retried} sent more than once.`);
  const [changes, merges] = [eventsOf(evidence, 'ChangeSubmitted'), eventsOf(evidence, 'PoliciesMerged')];
  console.log(`${events.length} events, ${changes.length} changes, ${merges.length} merges.`);
  const lost = evidence.failovers.flatMap((failover) => failover.lost);
  const lostMerges = lost.filter(({ type }) => type === 'PoliciesMerged').length;
  const lostCommands = sent.filter((command) => wasLost(command, evidence)).length;
  console.log(
    `Failovers lost ${lost.length} events, with ${lostCommands} acknowledged commands and ${lostMerges} merges.\n`,
  );

  const held = CHECKS.filter((check) => {
    const breaches = [...check.breaches(evidence)];
    const complaints = breaches.length > 0 ? breaches : unnoticed(check, evidence);
    console.log(`${complaints.length > 0 ? 'FAILED' : 'ok    '} ${check.claim}`);
    for (const complaint of complaints.slice(0, SHOWN)) console.log(`         ${complaint}`);
    if (complaints.length > SHOWN) console.log(`         and ${complaints.length - SHOWN} more`);
    return complaints.length === 0;
  });
  const forgeries = held.flatMap((check) => Object.keys(check.forgeries));
  console.log(`\nThe checks that held also noticed each of ${forgeries.length} forgeries of this evidence.`);
  return held.length === CHECKS.length;
}

function unnoticed(check: Check, evidence: Evidence): string[] {
  return Object.entries(check.forgeries)
    .filter(([, forge]) => [...check.breaches({ ...evidence, ...forge(evidence) })].length === 0)
    .map(([name]) => `It would not have noticed ${name}.`);
}
