import { strict as assert } from 'node:assert';
import type { Change, GuaranteeStatus, Isolation, Page } from '#contracts';
import { readObjects } from '#manifests';
import { counted, isolationChange } from '#wording';
import { duration, report } from '../measure.ts';
import { newTenantObjects, PLATFORM, platformConfiguration, platformObjects } from '../platform.ts';
import { reaching } from './cluster.ts';
import type { Deployment } from './deployment.ts';
import { cpuDuring, elapsed } from './load.ts';
import type { User } from './user.ts';

const PATH = `/clusters/${PLATFORM.cluster}`;
const POLL_MS = 100;
const LISTS = [
  'tenants',
  'tenants?search=t35',
  'tenant-rules',
  'namespaces',
  'endpoints',
  'services',
  'labels',
  'policies',
  'board',
  'changes',
  'revisions',
  'guarantees',
  'isolation',
  'findings',
  'exposure',
  'matrix',
  'matrix/heat-map',
  'overview',
];

export async function measureTenants(deployment: Deployment): Promise<void> {
  const { admin } = deployment;
  const reviewer = await deployment.addUser('platform-reviewer', 'reviewer');
  const measured = async <Result>(work: string, run: () => Promise<Result>): Promise<Result> => {
    let [result, time] = [undefined as Result, 0];
    const cpu = await cpuDuring(deployment, async () => (time = await elapsed(async () => (result = await run()))));
    report(work, `${duration(time)}, ${duration(cpu)} of CPU`);
    return result;
  };
  const isolate = async (what: string): Promise<void> => {
    const plan = await measured(`Writing and proving ${what}`, () =>
      admin.get<Isolation>(`${PATH}/isolation/plan?label=${PLATFORM.label}`),
    );
    assert(plan.proof?.proved, 'The isolation is not proved.');
    const { id } = await measured(`Evaluating it, ${counted(plan.put.length, 'policy', 'policies')}`, async () => {
      const change = await admin.post<Change>(`${PATH}/changes`, isolationChange(plan));
      return reaching(admin, change.id, ({ status }) => status !== 'evaluating', POLL_MS);
    });
    await measured('Approving and merging it', async () => {
      await reviewer.post(`/changes/${id}/approve`);
      await reaching(admin, id, ({ status }) => status === 'merged', POLL_MS);
    });
    const { items } = await measured('Proving the guarantee on the new revision', () =>
      admin.get<Page<GuaranteeStatus>>(`${PATH}/guarantees`),
    );
    assert.deepEqual(
      items.map(({ status }) => status),
      ['holds'],
    );
  };

  const objects = platformObjects();
  const { inventory, policies } = readObjects(objects, 'generated');
  await measured(`Setting up ${PLATFORM.tenants} tenants in ${counted(PLATFORM.namespaces, 'namespace')}`, async () => {
    await admin.post('/clusters', { name: PLATFORM.cluster });
    await admin.put(`${PATH}/inventory`, { inventory, adopt: policies });
    await admin.post('/configuration', { file: { name: 'tierline.yaml', content: platformConfiguration() } });
  });
  assert.equal((await admin.get<{ total: number }>(`${PATH}/tenants`)).total, PLATFORM.tenants);
  await isolate('the isolation');
  await measureLists(admin);

  const grown = readObjects([...objects, ...newTenantObjects()], 'generated');
  await measured('Importing a new tenant', () => admin.put(`${PATH}/inventory`, { inventory: grown.inventory }));
  await isolate("the new tenant's change");
}

/** The first to ask after a merge waits for what is then kept with the revision, such as its findings. */
async function measureLists(admin: User): Promise<void> {
  for (const when of ['first after a merge', 'asked again']) {
    const times: [string, number][] = [];
    for (const list of LISTS) times.push([list, await elapsed(() => admin.get(`${PATH}/${list}`))]);
    const slowest = times.sort((a, b) => b[1] - a[1]).slice(0, 3);
    report(`The slowest lists, ${when}`, slowest.map(([list, time]) => `${list} ${duration(time)}`).join(', '));
  }
}
