// Holds each merge of a story against a dry run in a new cluster, set up as the story's was just before that merge.
import { isDeepStrictEqual } from 'node:util';
import { files, STARTING_POLICIES } from '../fixture.ts';
import type { Proposed, Story } from './story.ts';
import { BUILD, inventoryOf, type LabOwner, type Pods, POLICIES, SETTINGS } from './world.ts';

interface Moment {
  readonly pods: Pods;
  readonly policies: readonly object[];
  readonly labOwner: LabOwner;
}

/** For each merge, what was wrong with it. */
export async function judgeMerges(story: Story): Promise<string[][]> {
  const { admin, name } = story.cluster;
  const type = 'ChangeMerged,TenantCreated,TenantNamespacesChanged,TenantDeleted';
  const { items } = await admin.get(`/audit?cluster=${name}&type=${type}&limit=1000`);
  // The first two create the tenants shop and blog.
  const events = items.toSorted((a, b) => a.position - b.position).slice(2);

  const labOwners = [...story.labOwners];
  const policies = [...STARTING_POLICIES, ...POLICIES];
  const verdicts: string[][] = [];
  for (const event of events) {
    if (event.type !== 'ChangeMerged') {
      labOwners.shift();
      continue;
    }
    const change = story.changes.find(({ id }) => id === event.change)!;
    const merged = await admin.get(`/changes/${change.id}`);
    const moment = { pods: story.podsAt(merged.mergedAs), policies, labOwner: labOwners[0] };
    const breaches = await breachesOf(story, change, merged, moment);
    verdicts.push(breaches.map((breach) => `Change ${change.id} (${change.kind}) merged, although ${breach}.`));
    policies.push(change.versions.at(-1)!);
  }
  return verdicts;
}

async function breachesOf(story: Story, change: Proposed, merged, moment: Moment) {
  const dryRunOn = await twin(story.cluster.admin, change, moment);
  const truth = await dryRunOn(moment.pods);
  const breaches = truth.blocked ? ['a dry run is blocked'] : [];

  const approvers: string[] = merged.approvals.map(({ by }) => by);
  for (const { kind, tenant, count } of truth.needs) {
    const counting = approvers.filter((user) => !user.startsWith('shop-lead') || tenant === 'shop');
    if (counting.length < count) breaches.push(`it had ${counting.length} of ${count} ${kind} approvals`);
  }

  /** What the dry run shows, and they were not shown. */
  async function unseenIn(shown) {
    if (shown.version !== change.versions.length) return 'this version';
    if (!isDeepStrictEqual(potentialOf(shown), potentialOf(truth))) return 'this potential';
    if (!isDeepStrictEqual(needsOf(shown), needsOf(truth))) return 'these needs';
    const finding = concernsOf(truth).find((it) => !concernsOf(shown).includes(it));
    if (finding) return finding;
    const { labelled } = story.podsAt(shown.evaluatedAt);
    const onTheirLabels = openedBy(await dryRunOn({ ...moment.pods, labelled }));
    return openedBy(truth).find((it) => !onTheirLabels.includes(it));
  }
  for (const approver of approvers) {
    const unseen: (string | undefined)[] = [];
    for (const { user, shown } of change.approvedOn) if (user === approver) unseen.push(await unseenIn(shown));
    if (!unseen.includes(undefined)) breaches.push(`${approver} was not shown ${unseen.at(-1) ?? 'it'}`);
  }
  return breaches;
}

let twins = 0;

/** A cluster with no history, so that nothing kept or derived from an earlier revision bears on its answers. */
async function twin(admin, { author, versions }: Proposed, { pods, policies, labOwner }: Moment) {
  const name = `twin-${++twins}`;
  const path = `/clusters/${name}`;
  await admin.post('/clusters', { name, ...SETTINGS });
  await admin.post(`${path}/import`, { files: files(...inventoryOf(pods), ...policies), adopt: true });
  for (const tenant of ['shop', 'blog', ...(labOwner === 'lab' ? ['lab'] : [])]) {
    const namespaces = tenant === 'shop' && labOwner === 'shop' ? ['shop', 'lab'] : [tenant];
    await admin.post(`${path}/tenants`, { name: tenant, namespaces });
  }
  // The admin makes the dry run, and only a member's change may merge at once.
  if (author === 'shopDev') await admin.patch(`${path}/tenants/shop`, { addMembers: ['admin'] });
  return async (on: Pods) => {
    await admin.post(`${path}/import`, { files: files(...inventoryOf(on)) });
    return admin.post(`${path}/dry-run`, { files: files(versions.at(-1)) });
  };
}

function potentialOf({ impact: { potential } }) {
  const ruleOf = (decision) => [decision?.policy, decision?.ruleIndex];
  return [potential.opened, potential.closed].map((entries) =>
    entries
      .map(({ direction, from, to, ports, except }) => JSON.stringify([direction, from, to, ports, except.map(ruleOf)]))
      .sort(),
  );
}

const needsOf = ({ needs }) => needs.map(({ kind, tenant, count }) => [kind, tenant, count]);

const concernsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity !== 'info').map(({ rule, policy }) => `${rule} in ${policy}`);

const openedBy = ({ impact }) =>
  impact.opened.filter(({ from }) => from !== BUILD).map(({ from, to }) => `${from} -> ${to}`);
