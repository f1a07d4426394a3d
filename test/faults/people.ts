import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeSummary, Page } from '#contracts';
import { adminChange } from '../../bench/changes.ts';
import { networkPolicy, toYaml } from '../../bench/cluster.ts';
import type { Random } from '../../bench/random.ts';
import type { User } from '../../bench/server/user.ts';
import type { Ledger } from './ledger.ts';
import { CLUSTER, type Fixture } from './fixture.ts';

/** One look at the open changes, and at most one command. */
export type Step = (random: Random) => Promise<void>;

const RECORDS = {
  approve: 'ChangeApproved',
  comment: 'ChangeCommented',
  reject: 'ChangeRejected',
  'request-changes': 'ChangesRequested',
  revert: 'ChangeSubmitted',
  revise: 'ChangeRevised',
  withdraw: 'ChangeWithdrawn',
};
const MOST_OPEN = 3;
const IDLE_MS = 1000;

export function peopleOf(fixture: Fixture, ledger: Ledger): Step[] {
  const { admin, reviewers, teams } = fixture;
  const person = (user: User): Person => new Person(user, ledger);
  return [
    ...teams.map(({ dev, namespace }) => author(person(dev), (random) => opening(namespace, random))),
    ...[...reviewers, ...teams.map(({ lead }) => lead)].map((user) => reviewer(person(user))),
    administrator(person(admin), fixture, ledger),
  ];
}

class Person {
  constructor(
    readonly user: User,
    private readonly ledger: Ledger,
  ) {}

  async list(query: string): Promise<readonly ChangeSummary[]> {
    return (await this.ledger.read<Page<ChangeSummary>>(this.user, `${CLUSTER}/changes?${query}`)).items;
  }

  submit(body: object): Promise<void> {
    return this.ledger.command(this.user, { path: `${CLUSTER}/changes`, body, records: 'ChangeSubmitted' });
  }

  act({ id }: ChangeSummary, action: keyof typeof RECORDS, body: object = {}): Promise<void> {
    return this.ledger.command(this.user, { path: `/changes/${id}/${action}`, body, records: RECORDS[action] });
  }
}

function author(me: Person, write: (random: Random) => object): Step {
  let drafts = 0;
  return async (random) => {
    // A title of its own, since a revision that changes nothing is acknowledged and rightly records nothing.
    const content = { title: `Draft ${++drafts}`, files: [{ name: 'change.yaml', content: toYaml([write(random)]) }] };
    const mine = await me.list(`status=open&author=${me.user.name}`);
    const stuck = mine.find(({ status, objections }) => status === 'blocked' || objections.length > 0);
    if (stuck) return random.chance(0.5) ? me.act(stuck, 'revise', content) : me.act(stuck, 'withdraw');
    if (mine.length < MOST_OPEN) {
      const [merged] = random.chance(0.15) ? await me.list(`status=merged&author=${me.user.name}&limit=1`) : [];
      return merged ? me.act(merged, 'revert') : me.submit(content);
    }
    const change = random.pick(mine);
    if (random.chance(0.1)) return me.act(change, 'revise', content);
    // This must be refused.
    if (random.chance(0.1)) return me.act(change, 'approve');
    return me.act(change, 'comment', { comment: 'Please have a look.' });
  };
}

function reviewer(me: Person): Step {
  return async (random) => {
    const waiting = (await me.list('status=in-review')).filter(
      ({ actions, approvals }) => actions.includes('approve') && !approvals.some(({ by }) => by === me.user.name),
    );
    // The oldest, so that reviewers meet on one change.
    const change = waiting.at(-1);
    if (!change) return sleep(IDLE_MS);
    if (random.chance(0.04)) return me.act(change, 'request-changes', { comment: 'Too wide.' });
    // Only one of them rejects: a second rejection is acknowledged, and rightly records nothing.
    if (me.user.name === 'reviewer-1' && random.chance(0.05)) return me.act(change, 'reject');
    return me.act(change, 'approve', { digest: change.digest });
  };
}

/** Moves the ground under everyone's open changes. */
function administrator(me: Person, { inventory }: Fixture, ledger: Ledger): Step {
  const propose = author(me, (random) => {
    const policy = adminChange();
    return { ...policy, spec: { ...policy.spec, priority: 14 + random.below(3) } };
  });
  let imports = 0;
  return async (random) => {
    if (random.chance(0.1)) return propose(random);
    if (!random.chance(0.05)) return;
    const labels = { release: `r${++imports}` };
    const namespaces = inventory.namespaces.map((it) => ({ ...it, labels: { ...it.labels, ...labels } }));
    const body = { inventory: { ...inventory, namespaces } };
    return ledger.command(me.user, { method: 'PUT', path: `${CLUSTER}/inventory`, body, records: 'InventoryReplaced' });
  };
}

/** There are few names, so that open changes conflict. */
function opening(namespace: string, random: Random): object {
  const ingress = [{ from: [{ podSelector: {} }], ports: [{ port: 1024 + random.below(6000) }] }];
  return networkPolicy(namespace, `opening-${random.below(8)}`, random.pick(['api', 'web', 'db']), { ingress });
}
