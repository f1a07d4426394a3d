import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeSummary, GitStatus, Page } from '#contracts';
import { type Random, seeded } from '../../bench/random.ts';
import { type Evidence, gatherEvidence } from './evidence.ts';
import { type Fault, planFaults, type Rig } from './faults.ts';
import { Ledger } from './ledger.ts';
import { peopleOf, type Step } from './people.ts';
import { Remote } from './parts/remote.ts';
import { requireReadiness } from './probes.ts';
import { PROGRESS_LIMIT_MS, within } from './within.ts';
import { CLUSTER, setUpFixture } from './fixture.ts';

/** The next fault waits for so many commands, so that a slow machine does as much between faults as a fast one. */
const COMMANDS_BETWEEN_FAULTS = 5;
const LONGEST_THOUGHT_MS = 400;
const REST_LIMIT_MS = 300_000;

/** The seed fixes the faults and everyone's dice. How they interleave is up to the machine. */
export async function runFaults(parts: Omit<Rig, 'remote' | 'ledger'>, count: number, seed: number): Promise<Evidence> {
  const { deployment } = parts;
  const remote = await Remote.serve(join(deployment.folder, 'policies.git'));
  const fixture = await setUpFixture(deployment, remote);
  const abandon = new AbortController();
  const ledger = new Ledger(abandon.signal);
  const random = seeded(seed);
  const plan = planFaults(count, random, { ...parts, remote, ledger });
  const list = async (status: string): Promise<readonly ChangeSummary[]> =>
    (await ledger.read<Page<ChangeSummary>>(fixture.admin, `${CLUSTER}/changes?status=${status}`)).items;
  const atRest = async (): Promise<boolean> =>
    (await list('open')).every(({ status, stale }) => !stale && status !== 'evaluating' && status !== 'approved') &&
    isInStep(await ledger.read<GitStatus>(fixture.admin, `${CLUSTER}/git`));

  let working = true;
  const work = async (step: Step, dice: Random): Promise<void> => {
    while (working) await step(dice).then(() => sleep(dice.below(LONGEST_THOUGHT_MS)));
  };
  const disturb = async (): Promise<void> => {
    await within(PROGRESS_LIMIT_MS, async () => (await list('merged')).length > 0);
    await inflict(plan, ledger);
    working = false;
  };
  try {
    const people = peopleOf(fixture, ledger).map((step) => work(step, seeded(1 + random.below(2 ** 30))));
    await Promise.all([disturb(), ...people]);
    // What is still not at rest after that is for the checks to name.
    await within(REST_LIMIT_MS, atRest);
    await deployment.withStorage(({ db }) =>
      within(REST_LIMIT_MS, async () => {
        const [{ busy }] = await db.$queryRaw<[{ busy: boolean }]>`
          SELECT EXISTS (SELECT FROM revisions WHERE assessing)
            OR (SELECT min(position) FROM checkpoints) < (SELECT max(position) FROM events) AS busy`;
        return !busy;
      }),
    );
    await requireReadiness(deployment.processes, true, 'after the last fault', ledger);
  } finally {
    working = false;
    abandon.abort();
    remote.close();
  }
  return gatherEvidence(deployment, ledger, remote);
}

async function inflict(plan: readonly Fault[], ledger: Ledger): Promise<void> {
  const underWay = new Map<string, Promise<void>>();
  for (const [index, { name, targets, strike }] of plan.entries()) {
    const due = ledger.sent.length + COMMANDS_BETWEEN_FAULTS;
    for (const target of targets) await underWay.get(target);
    if (!(await within(PROGRESS_LIMIT_MS, () => ledger.sent.length >= due))) throw new Error('The work has stopped.');
    const seconds = `${Math.round(process.uptime())} s`;
    console.log(`${String(index + 1).padStart(4)}/${plan.length} ${seconds.padStart(7)}  ${name}`);
    const struck = strike();
    // Its failure comes out where it is awaited.
    struck.catch(() => {});
    for (const target of targets) underWay.set(target, struck);
  }
  await Promise.all(underWay.values());
}

function isInStep({ state, handEditCount }: GitStatus): boolean {
  return state === 'up-to-date' && handEditCount === 0;
}
