import { Argument, Command } from 'commander';
import { report, reportMachine } from '../measure.ts';
import { measureFleet, measureUpdates, measureYear } from './churn.ts';
import { type BenchCluster, createCluster } from './cluster.ts';
import { measureCommands } from './commands.ts';
import { Deployment } from './deployment.ts';
import { measureEvaluation } from './evaluation.ts';
import { measureFairness } from './fairness.ts';
import { megabytes } from './load.ts';
import { soak } from './memory.ts';
import { measureStartup } from './startup.ts';
import { measureTenants } from './tenants.ts';
import { measureTraces } from './traces.ts';

const USUAL = ['evaluation', 'traces', 'fairness', 'commands', 'startup', 'tenants'];
const TEAMS = 20;

const program = new Command('npm run bench:server --')
  .description('Measure a real server, on a PostgreSQL and a Redis that it starts on loopback.')
  .addArgument(
    new Argument('[parts...]', 'what to measure')
      .choices([...USUAL, 'updates', 'year', 'fleet', 'soak'])
      .default(USUAL),
  )
  .option('--workloads <count>', 'the size of the large cluster', Number, 10_000)
  .option('--traces <rate>', 'traces a second', Number, 1000)
  .option('--commands <rates...>', 'commands a second, one run for each', ['100', '200'])
  .option('--events <count>', 'the length of the long log', Number, 100_000)
  .option('--minutes <count>', 'the length of the soak, and of the fleet', Number, 10)
  .option('--clusters <count>', 'the size of the fleet', Number, 100)
  .option('--roles <roles...>', 'the --role of each process', ['api,projector,worker'])
  .parse();
const [parts] = program.processedArgs as [string[]];
const { workloads, traces, commands, events, minutes, clusters, roles } = program.opts<{
  workloads: number;
  traces: number;
  commands: string[];
  events: number;
  minutes: number;
  clusters: number;
  roles: string[];
}>();

reportMachine();
if (parts.includes('evaluation') || parts.includes('traces')) {
  await onLargeCluster(async (deployment, cluster) => {
    if (parts.includes('evaluation')) await measureEvaluation(deployment, cluster);
    if (parts.includes('traces')) await measureTraces(deployment, cluster, traces);
  });
}
if (parts.includes('fairness')) await onLargeCluster(measureFairness);
if (parts.includes('commands')) await Deployment.run(roles, {}, (it) => measureCommands(it, commands.map(Number)));
if (parts.includes('startup')) await Deployment.run(roles, {}, (it) => measureStartup(it, events));
if (parts.includes('tenants')) await Deployment.run(roles, {}, measureTenants);
if (parts.includes('updates')) await onLargeCluster(measureUpdates);
if (parts.includes('year')) await onLargeCluster(measureYear);
if (parts.includes('fleet')) await Deployment.run(roles, {}, (it) => measureFleet(it, clusters, minutes));
if (parts.includes('soak')) await onLargeCluster((deployment, cluster) => soak(deployment, cluster, minutes));

function onLargeCluster(measure: (deployment: Deployment, cluster: BenchCluster) => Promise<void>): Promise<void> {
  return Deployment.run(roles, {}, async (deployment) => {
    const idle = await megabytes(deployment);
    await measure(deployment, await createCluster(deployment, 'large', { workloads, teams: TEAMS }));
    report('Resident memory, before the import and now', `${idle} MB, ${await megabytes(deployment)} MB`);
  });
}
