import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../../bench/random.ts';
import type { Deployment } from '../../bench/server/deployment.ts';
import type { ServerProcess } from '../../bench/server/process.ts';
import type { Ledger } from './ledger.ts';
import type { ReplicatedPostgres } from './parts/postgres.ts';
import type { ReplicatedRedis } from './parts/redis.ts';
import type { Remote } from './parts/remote.ts';
import { requireReadiness } from './probes.ts';
import { waitFor, within } from './within.ts';

const ROLES = ['api', 'projector', 'worker'];
const START_ATTEMPTS = 20;
const LONGEST_OUTAGE_MS = 2000;
/** How long a standby lags at most, while the harness waits for a merge to reach Git and so be among the losses. */
const LONGEST_LAG_MS = 8000;
const NOTICE_LIMIT_MS = 60_000;
export const GIT_ANSWER_SECONDS = 4;

/** All that can be broken, and the ledger that notes what came of it. */
export interface Rig {
  readonly deployment: Deployment;
  readonly postgres: ReplicatedPostgres;
  readonly redis: ReplicatedRedis;
  readonly remote: Remote;
  readonly ledger: Ledger;
}

export interface Fault {
  readonly name: string;
  /** Faults that share a target follow each other. The others overlap. */
  readonly targets: readonly string[];
  /** Breaks something, and resolves once it has been started again. */
  readonly strike: () => Promise<void>;
}

interface Outage {
  readonly down: () => unknown;
  readonly up: () => unknown;
  /** The roles that cannot work meanwhile, and whose probes must say so. */
  readonly stops?: readonly string[];
}

/** Shuffled rounds of every kind, so that even a short run has them all. */
export function planFaults(count: number, random: Random, rig: Rig): Fault[] {
  const plan: Fault[] = [];
  while (plan.length < count) {
    const round = everyKind(random, rig);
    while (round.length > 0) plan.push(...round.splice(random.below(round.length), 1));
  }
  return plan.slice(0, count);
}

function everyKind(random: Random, rig: Rig): Fault[] {
  const { deployment, postgres, redis, remote, ledger } = rig;
  const withRole = (...roles: string[]): ServerProcess[] =>
    deployment.processes.filter(({ role }) => roles.includes(role));
  const outage = (name: string, target: string, { down, up, stops = [] }: Outage): Fault => {
    const length = random.below(LONGEST_OUTAGE_MS);
    const strike = async (): Promise<void> => {
      await down();
      await Promise.all([sleep(length), requireReadiness(withRole(...stops), false, `during "${name}"`, ledger)]);
      if (!deployment.isRemoved) await up();
    };
    return { name, targets: [target], strike };
  };
  const kill = (role: string): Fault => {
    const victim = random.pick(withRole(role));
    return outage(`kill ${role}`, role, { down: () => victim.kill(), up: () => supervise(victim, deployment) });
  };
  const stopPostgres = (signal: NodeJS.Signals): Outage => ({
    down: () => postgres.primary.stop(signal),
    up: () => postgres.primary.start(),
    stops: ROLES,
  });
  return [
    ...ROLES.map(kill),
    outage('restart PostgreSQL', 'postgres', stopPostgres('SIGINT')),
    // An immediate shutdown: no checkpoint, so the next start recovers as from a crash.
    outage('crash PostgreSQL', 'postgres', stopPostgres('SIGQUIT')),
    outage('fill the disk', 'postgres', {
      down: () => postgres.disk.fill(),
      up: () => postgres.makeRoom(),
      stops: ROLES,
    }),
    // A process that was killed meanwhile could not say what it had seen.
    { name: 'fail PostgreSQL over', targets: ['postgres', 'git', ...ROLES], strike: () => failOver(rig) },
    outage('kill Redis', 'redis', {
      down: () => redis.primary.stop('SIGKILL'),
      up: () => redis.primary.start(),
      stops: ['projector', 'worker'],
    }),
    { name: 'flush Redis', targets: ['redis'], strike: () => redis.flush() },
    { name: 'fail Redis over', targets: ['redis'], strike: () => redis.failOver() },
    outage('take Git away', 'git', { down: () => remote.takeAway(), up: () => remote.putBack() }),
    outage('hang Git', 'git', { down: () => hang(remote), up: () => remote.recover() }),
  ];
}

/** For longer than the workers wait for an answer. */
async function hang(remote: Remote): Promise<void> {
  remote.hangs = true;
  await waitFor('an export to hang', () => remote.unanswered.length > 0);
  await sleep(GIT_ANSWER_SECONDS * 1000);
}

async function failOver({ deployment, postgres, remote, ledger }: Rig): Promise<void> {
  const { processes } = deployment;
  await postgres.letStandbyLag();
  const [tip, sent] = [remote.tip, ledger.sent.length];
  await waitFor('a command to lose', () => ledger.sent.slice(sent).some(({ acknowledged }) => acknowledged));
  await within(LONGEST_LAG_MS, () => remote.tip !== tip);
  const lost = await postgres.failOver();

  // One that has not ended by then is for the checks to name.
  await within(NOTICE_LIMIT_MS, () => processes.every(({ url }) => !url));
  const reported = processes.flatMap(({ log }) =>
    Array.from(log.matchAll(/"requestId":"(command-\d+)".*has lost this event/g), ([, key]) => key!),
  );
  // The logs go back over earlier failovers too.
  const earlier = new Set(ledger.failovers.flatMap((failover) => failover.reported));
  const isNews = (key: string): boolean => !earlier.has(key) || lost.some(({ requestId }) => requestId === key);
  ledger.failovers.push({ lost, reported: reported.filter(isNews) });
  await Promise.all(processes.filter(({ url }) => !url).map((each) => supervise(each, deployment)));
}

/** A process that finds no database at its start exits, and leaves it to its supervisor to try again. */
async function supervise(server: ServerProcess, deployment: Deployment): Promise<void> {
  for (let attempt = 1; !deployment.isRemoved; attempt++) {
    try {
      return await server.start();
    } catch (error) {
      if (attempt === START_ATTEMPTS) throw error;
    }
  }
}
