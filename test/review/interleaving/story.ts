// People at work in one cluster. No step waits for the server's jobs, so that the steps race with them.
import fc from 'fast-check';
import { until } from '../../support/index.ts';
import { files, newCluster } from '../fixture.ts';
import { FIRST_PODS, inventoryOf, LABELLED, type LabOwner, type Pods, POLICIES, PROPOSALS, SETTINGS } from './world.ts';

const oneOf = (values) => fc.constantFrom(...values);
const step = (weight, type, fields = {}) => ({ weight, arbitrary: fc.record({ type: fc.constant(type), ...fields }) });
const which = fc.nat(1);
const who = oneOf(['reviewer', 'second', 'shopLead']);

const relabel = step(2, 'relabel', { what: oneOf(LABELLED) });
const reassign = step(2, 'reassign', { to: oneOf(['shop', 'lab']) });
/** A whole review, with something in the middle that may bear on it. Single steps would seldom line up like this. */
const reviewAround = (kinds, { arbitrary }) =>
  step(2, 'review', { kind: oneOf(kinds), meanwhile: fc.array(arbitrary, { minLength: 1, maxLength: 2 }) });

export const STEP = fc.oneof(
  step(4, 'submit', { kind: oneOf(Object.keys(PROPOSALS)) }),
  step(1, 'revise', { which }),
  step(2, 'look', { which, who }),
  step(9, 'approve', { which, who }),
  relabel,
  reassign,
  step(1, 'restartPod'),
  step(1, 'build'),
  step(1, 'settle'),
  reviewAround(['canaries', 'fromInternal'], relabel),
  reviewAround(['denyBench', 'fromInternal'], reassign),
);

export interface Proposed {
  readonly id: number;
  readonly kind: string;
  readonly author: string;
  /** One policy for each version. */
  readonly versions: object[];
  /** What each user had before them, each time that their approval was taken. */
  readonly approvedOn: { user: string; shown: any }[];
}

export class Story {
  readonly changes: Proposed[] = [];
  /** By the revision that each import made. */
  readonly imports = new Map<number, Pods>([[0, FIRST_PODS]]);
  /** At first, and after each edit of the tenants. */
  readonly labOwners: LabOwner[] = [undefined];
  private readonly seen = new Map<string, any>();
  private open: Proposed[] = [];
  private pods = FIRST_PODS;
  private proposals = 0;

  private constructor(readonly cluster) {}

  static async begin(server) {
    const cluster = await newCluster(server, {
      inventory: inventoryOf(FIRST_PODS),
      policies: POLICIES,
      settings: SETTINGS,
    });
    return new Story({ ...cluster, second: await cluster.user('second', 'reviewer') });
  }

  podsAt(revision: number): Pods {
    return [...this.imports].findLast(([made]) => made <= revision)![1];
  }

  async play(steps) {
    for (const { type, ...fields } of steps) await this[type](fields);
  }

  async submit({ kind }) {
    const [author, object] = PROPOSALS[kind](++this.proposals);
    const { id } = await this.cluster[author].post(`${this.cluster.path}/changes`, {
      title: kind,
      files: files(object),
    });
    const change = { id, kind, author, versions: [object], approvedOn: [] };
    this.changes.push(change);
    this.open.unshift(change);
  }

  async revise({ which }) {
    const change = this.open[which];
    if (!change) return;
    const [, object] = PROPOSALS[change.kind](++this.proposals);
    if (await this.attempt(change, change.author, 'revise', { files: files(object) })) change.versions.push(object);
  }

  /** Through the admin's eyes, so that it compares with the admin's dry run. The digest is the same for all. */
  async look({ which, who }) {
    const change = this.open[which];
    if (!change) return;
    const shown = await until(async () => {
      const now = await this.cluster.admin.get(`/changes/${change.id}`);
      return now.status !== 'evaluating' && now;
    }, `change ${change.id} to be evaluated`);
    this.seen.set(`${who} ${change.id}`, shown);
  }

  /** Approves what they last saw, however long ago that was. */
  async approve({ which, who }) {
    const change = this.open[which];
    if (!change) return;
    const key = `${who} ${change.id}`;
    if (!this.seen.has(key)) await this.look({ which, who });
    const shown = this.seen.get(key);
    this.seen.delete(key);
    if (await this.attempt(change, who, 'approve', { digest: shown.digest })) {
      change.approvedOn.push({ user: (await this.cluster[who].get('/me')).user, shown });
    }
  }

  review({ kind, meanwhile }) {
    const [first, second] = ['reviewer', 'second'].map((who) => ({ type: 'approve', which: 0, who }));
    return this.play([{ type: 'submit', kind }, first, ...meanwhile, second]);
  }

  relabel({ what }) {
    const { labelled } = this.pods;
    return this.import({
      labelled: labelled.includes(what) ? labelled.filter((it) => it !== what) : [...labelled, what],
    });
  }

  restartPod() {
    return this.import({ restarts: this.pods.restarts + 1 });
  }

  build() {
    return this.import({ building: !this.pods.building });
  }

  /** Gives `lab` to a tenant, or takes it away again. Each is one event. */
  async reassign({ to }) {
    const { admin, path } = this.cluster;
    const owner = this.labOwners.at(-1);
    if (owner === 'lab') await admin.delete(`${path}/tenants/lab`);
    else if (owner === 'shop') await admin.patch(`${path}/tenants/shop`, { removeNamespaces: ['lab'] });
    else if (to === 'lab') await admin.post(`${path}/tenants`, { name: 'lab', namespaces: ['lab'] });
    else await admin.patch(`${path}/tenants/shop`, { addNamespaces: ['lab'] });
    this.labOwners.push(owner ? undefined : to);
  }

  async settle() {
    for (const { id } of this.open) await this.cluster.rest(id);
  }

  private async import(difference: Partial<Pods>) {
    this.pods = { ...this.pods, ...difference };
    this.imports.set((await this.cluster.reimport(inventoryOf(this.pods))).revision, this.pods);
  }

  /** Whether it was taken. Being too late, or not entitled, is part of the story. */
  private async attempt(change: Proposed, who: string, action: string, body: object) {
    const answer = await this.cluster[who].request('POST', `/changes/${change.id}/${action}`, { body });
    if (answer.status >= 300 && ![403, 404, 409].includes(answer.status)) throw new Error(JSON.stringify(answer.body));
    if (answer.body.code === 'change-closed') this.open = this.open.filter((it) => it !== change);
    return answer.status < 300;
  }
}
