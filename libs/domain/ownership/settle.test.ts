import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createCluster } from '../cluster/decisions.ts';
import { clusters } from '../cluster/state.ts';
import { createTenant, deleteTenant, editTenant, renameTenant } from '../tenancy/decisions.ts';
import { tenancy } from '../tenancy/state.ts';
import { putTenantRule, removeTenantRule, tenantRules } from './rules.ts';
import { settleOwnership } from './settle.ts';

const TEAMS = { name: 'teams', label: 'team', tenant: '{value}', groups: ['team-{value}'] };
const ref = (tenant) => ({ cluster: 'prod', tenant });
const team = (value) => ({ matchLabels: { team: value } });

/** A cluster whose ownership is settled after every step, as the server does it. */
class World {
  cluster = clusters.evolve(undefined, createCluster(undefined, 'prod', {})[0]!)!;
  tenants = tenancy.initial;
  rules = tenantRules.initial;
  namespaces: any[] = [];

  label(labelled) {
    this.namespaces = Object.entries(labelled).map(([name, it]) => ({ name, labels: it ? { team: it } : {} }));
    return this.settle();
  }
  tenant(name, edit) {
    if (!this.tenants.some((it) => it.name === name)) this.append(createTenant(this.tenants, ref(name), []));
    return this.append(editTenant(this.tenants, ref(name), edit)).settle();
  }
  rule(rule) {
    const events = rule ? putTenantRule(this.rules, 'prod', rule) : removeTenantRule(this.rules, 'prod', 'teams');
    this.rules = events.reduce((state, event) => tenantRules.evolve(state, event), this.rules);
    return this.settle();
  }
  append(events) {
    this.tenants = events.reduce((state, event) => tenancy.evolve(state, event), this.tenants);
    return this;
  }
  due() {
    const labelling = { namespaces: this.namespaces, defaultProfile: 'kubernetes' as const };
    return settleOwnership(this.cluster, this.tenants, this.rules, labelling);
  }
  settle() {
    const due = this.due();
    this.rules = due.rules.reduce((state, event) => tenantRules.evolve(state, event), this.rules);
    return this.append(due.tenancy);
  }
  get owned() {
    return Object.fromEntries(this.tenants.map(({ name, namespaces }) => [name, namespaces]));
  }
  get conflicts() {
    return this.rules.conflicts.map(({ namespace, cause, tenants }) => `${namespace} ${cause} ${tenants.join()}`);
  }
}

describe('a selector or pattern', () => {
  it('owns what matches, later namespaces too, beside the listed ones', () => {
    const world = new World().tenant('shop', { addNamespaces: ['till'], selector: team('shop'), addPatterns: ['s-*'] });
    expect(world.label({ cart: 'shop', 's-1': '', 'xs-1': '' }).owned).toEqual({ shop: ['cart', 's-1', 'till'] });
    expect(world.label({ cart: 'blog' }).owned).toEqual({ shop: ['till'] });
  });

  it('leaves a namespace that two would own to neither, until one lets go', () => {
    const world = new World().label({ cart: 'shop' }).tenant('blog', { addNamespaces: ['cart'] });
    expect(world.tenant('shop', { selector: team('shop') }).owned).toEqual({ blog: [], shop: [] });
    expect(world.conflicts).toEqual(['cart several-tenants blog,shop']);
    expect(world.tenant('shop', { selector: null }).tenants[0]).toEqual({
      name: 'blog',
      namespaces: ['cart'],
      members: [],
    });
    expect(world.conflicts).toEqual([]);
  });

  it("takes a platform's namespace only by name", () => {
    const world = new World().label({ 'kube-system': 'shop' }).rule(TEAMS);
    expect([world.owned, world.conflicts]).toEqual([{}, ['kube-system platform-namespace shop']]);
    world.tenant('ops', { addNamespaces: ['kube-system'] });
    expect([world.owned, world.conflicts]).toEqual([{ ops: ['kube-system'] }, []]);
  });

  it('does not guess the labels of an implied namespace', () => {
    const world = new World();
    world.namespaces = [{ name: 'cart', labels: {}, implied: true }];
    const selector = { matchExpressions: [{ key: 'team', operator: 'DoesNotExist' }] };
    expect(world.tenant('rest', { selector }).owned).toEqual({ rest: [] });
  });

  it('refuses to remove by name what a label gives', () => {
    const world = new World().label({ cart: 'shop' }).rule(TEAMS);
    expect(() => world.tenant('shop', { removeNamespaces: ['cart'] })).toThrow('by its label or name');
  });
});

describe('a rule', () => {
  it('reports a value that makes no legal name, unless a tenant selects it', () => {
    const world = new World().label({ a: 'Team_A', b: 'team-a' }).rule(TEAMS);
    expect([world.owned, world.conflicts]).toEqual([{ 'team-a': ['b'] }, ['a illegal-name Team_A']]);
    expect(world.tenant('team-a', { selector: team('Team_A') }).owned).toEqual({ 'team-a': ['a', 'b'] });
    expect(world.conflicts).toEqual([]);
  });

  it('drops the tenant of a vanished value, unless it has something of its own', () => {
    const world = new World().label({ a: 'shop', b: 'typo', c: 'blog' }).rule(TEAMS);
    world.tenant('blog', { addMembers: ['ana'] });
    world.cluster = { ...world.cluster, guarantees: [{ tenant: 'shop', guarantee: {} as any }] };
    expect(world.label({}).owned).toEqual({ blog: [], shop: [] });
    expect(world.tenants[1]!.origins).toEqual([{ rule: 'teams', value: 'shop', groups: ['team-shop'], vacant: true }]);
    expect(world.label({ a: 'shop', b: 'other' }).owned).toEqual({ blog: [], other: ['b'], shop: ['a'] });
    expect(world.rule(undefined).owned).toEqual({ blog: [], shop: [] });
  });

  it('follows a renamed tenant until its namespaces are relabelled, and then frees the old value', () => {
    const world = new World().label({ a: 'shop', b: 'shop' }).rule(TEAMS);
    expect(world.append(renameTenant(world.tenants, ref('shop'), 'store', 1)).settle().owned).toEqual({
      store: ['a', 'b'],
    });
    expect(world.label({ a: 'store', b: 'shop' }).owned).toEqual({ store: ['a', 'b'] });
    world.label({ a: 'store', b: 'store' });
    expect(world.label({ a: 'store', c: 'shop' }).owned).toEqual({ store: ['a'], shop: ['c'] });
  });

  it('keeps its tenant from being deleted while the value is there', () => {
    const world = new World().label({ a: 'shop' }).rule(TEAMS);
    expect(() => deleteTenant(world.tenants, ref('shop'))).toThrow('would make tenant shop again');
  });
});

it('gives each namespace to its only claimant, whatever came before, and then has nothing more to do', () => {
  const [value, space] = [fc.constantFrom('a', 'b', 'c'), fc.constantFrom('n1', 'n2', 'm1')];
  const step = fc.oneof(
    fc.record({ label: fc.dictionary(space, value) }),
    fc.record({ tenant: value, selects: fc.option(value) }),
    fc.record({ tenant: value, pattern: fc.constantFrom('n*', '*1') }),
    fc.record({ tenant: value, lists: space }),
    fc.record({ rule: fc.boolean() }),
  );
  const property = fc.property(fc.array(step, { maxLength: 12, size: 'max' }), (steps: any[]) => {
    const world = new World();
    const [selects, lists, patterns] = [{}, {}, [] as string[][]];
    let [labels, ruled] = [{}, false];
    for (const it of steps) {
      if (it.label) world.label((labels = it.label));
      else if (it.pattern) patterns.push([it.tenant, it.pattern]);
      else if (it.lists) world.tenant((lists[it.lists] ??= it.tenant), { addNamespaces: [it.lists] });
      else if (it.tenant) world.tenant(it.tenant, { selector: (selects[it.tenant] = it.selects) && team(it.selects) });
      else if (it.rule !== ruled) world.rule((ruled = it.rule) && TEAMS);
      if (it.pattern) world.tenant(it.tenant, { addPatterns: [it.pattern] });

      for (const name of ['n1', 'n2', 'm1']) {
        const fits = (tenant) =>
          patterns.some(([who, text]) => who === tenant && name.includes(text!.replace('*', '')));
        const matches = (tenant) =>
          selects[tenant] === labels[name] || (ruled && labels[name] === tenant) || fits(tenant);
        const due = ['a', 'b', 'c'].filter((tenant) => lists[name] === tenant || (labels[name] && matches(tenant)));
        const owners = world.tenants.filter(({ namespaces }) => namespaces.includes(name)).map((one) => one.name);
        expect(owners).toEqual(due.length === 1 ? due : []);
        expect(world.conflicts.includes(`${name} several-tenants ${due.join()}`)).toBe(due.length > 1);
      }
      expect(world.due()).toEqual({ tenancy: [], rules: [] });
    }
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});
