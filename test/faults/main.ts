import { Command, InvalidArgumentError } from 'commander';
import { Deployment } from '../../bench/server/deployment.ts';
import { GIT_ANSWER_SECONDS } from './faults.ts';
import { ReplicatedPostgres } from './parts/postgres.ts';
import { ReplicatedRedis } from './parts/redis.ts';
import { runFaults } from './run.ts';
import { judge } from './verdict.ts';

const ROLES = ['api', 'api', 'projector', 'projector', 'worker', 'worker'];

const { faults, seed } = new Command('npm run faults --')
  .description('Break a running Tierline again and again while people work in it, and check that nothing was lost.')
  .option('--faults <count>', 'how many; each twelve hold one of every kind', upTo(10_000), 12)
  .option('--seed <number>', 'fixes their order and lengths', upTo(2 ** 30), 1)
  .parse()
  .opts<{ faults: number; seed: number }>();

const postgres = await ReplicatedPostgres.start();
const redis = await ReplicatedRedis.start().catch(async (error: unknown) => {
  await postgres.remove();
  throw error;
});
const env = {
  ...redis.env,
  TIERLINE_LOG_LEVEL: 'warn',
  TIERLINE_GIT_POLL_SECONDS: '5',
  TIERLINE_GIT_ANSWER_SECONDS: String(GIT_ANSWER_SECONDS),
};

await Deployment.runOn({ postgres, redis }, ROLES, env, async (deployment) => {
  let held = false;
  try {
    held = judge(await runFaults({ deployment, postgres, redis }, faults, seed));
  } finally {
    if (!held)
      for (const { role, log } of deployment.processes) console.error(`\nThe log of a ${role} process:\n${log}`);
    process.exitCode = held ? 0 : 1;
  }
});

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}
