import { readFileSync } from 'node:fs';
import { load as parse } from 'js-yaml';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Config } from '../../apps/server/platform/config.ts';
import { exposure, lint, load, trace } from '../../libs/analysis/library.ts';
import { startServer } from '../support/index.ts';
import { lacksHelm, ofKind, render, SHAPES } from './helm.ts';
import { SURROUNDINGS } from './surroundings.ts';

const SECRETS = {
  uri: 'postgresql://tierline:password@postgres.data/tierline',
  url: 'redis://:password@primary',
  'webhook-secret': 'whsec_c2VjcmV0',
};

const PUBLIC = '203.0.113.7';
const PRIVATE = '192.168.7.7';
const [POSTGRES, REDIS] = ['data/postgres TCP/5432', 'data/redis TCP/6379'];
const OUTBOUND = [`${PUBLIC} TCP/443`, `${PUBLIC} TCP/22`];

/** Each pod's callers, and what it reaches besides DNS. The agent's ports are open to any address, and are left out. */
const FLOWS = {
  embedded: { server: { from: ['router', 'tierline-agent'], to: OUTBOUND } },
  postgresql: {
    api: { from: ['router', 'prometheus', 'tierline-agent'], to: [POSTGRES, `${PUBLIC} TCP/443`] },
    projector: { from: ['prometheus'], to: [POSTGRES, REDIS] },
    worker: { from: ['prometheus'], to: [POSTGRES, REDIS, ...OUTBOUND] },
  },
  ingress: { server: { from: ['router', 'prometheus'], to: OUTBOUND } },
  agent: {},
};

describe.skipIf(lacksHelm)('the chart', () => {
  describe.each(SHAPES)('with the values in %s.yaml', (shape) => {
    const profile = shape === 'ingress' ? 'kubernetes' : 'openshift';
    const stateOf = (objects) => load([...SURROUNDINGS[profile], ...objects], { profile, podCidrs: ['10.128.0.0/14'] });
    let rendering;
    const rendered = (): Promise<any[]> => (rendering ??= render(shape));

    it('has policies in which Tierline finds nothing', async () => {
      expect((await lint(await stateOf(await rendered()))).findings).toEqual([]);
    });

    it('allows each flow that its pods need, and no other of those around them', async () => {
      const state = await stateOf(await rendered());
      const workloads = ofKind([...SURROUNDINGS[profile], ...(await rendered())], 'Deployment').map(
        ({ metadata }) => `${metadata.namespace}/${metadata.name}`,
      );
      const allowed = async (flows: string[]) => {
        const traces = flows.map((flow) => {
          const [from, to, protocol, port] = flow.split(/ (?:(TCP|UDP)\/)?/).filter(Boolean);
          return trace(state, { from, to, protocol: protocol as any, port: Number(port) });
        });
        const verdicts = (await Promise.all(traces)).map(({ verdict }) => verdict);
        expect(verdicts).not.toContain('uncertain');
        return flows.filter((_, index) => verdicts[index] === 'allow');
      };
      const callers = async (pod) =>
        (await allowed([...workloads.filter((it) => it !== pod), PUBLIC].map((from) => `${from} ${pod} TCP/8080`))).map(
          (flow) => flow.split(' ')[0].split('/').at(-1),
        );
      const reached = async (pod, targets) =>
        (await allowed(targets.map((to) => `${pod} ${to}`))).map((flow) => flow.slice(pod.length + 1));

      const [resolver, port] = profile === 'openshift' ? ['openshift-dns/dns', 5353] : ['kube-system/dns', 53];
      const dns = [`${resolver} UDP/${port}`, `${resolver} TCP/${port}`];
      const apiServer = 'node:control TCP/6443';
      const targets = [
        ...dns,
        POSTGRES,
        REDIS,
        apiServer,
        'tierline/stranger TCP/8080',
        ...OUTBOUND,
        `${PRIVATE} TCP/443`,
      ];
      for (const [component, { from, to }] of Object.entries<any>(FLOWS[shape])) {
        const pod = `tierline/tierline-${component}`;
        expect({ pod, from: await callers(pod), to: await reached(pod, targets) }).toEqual({
          pod,
          from,
          to: [...dns, ...to],
        });
      }
      if (shape === 'ingress') return;
      const agent = 'tierline/tierline-agent';
      expect(await callers(agent)).toEqual([]);
      expect(await reached(agent, targets)).toEqual([...dns, apiServer, `${PUBLIC} TCP/443`, `${PRIVATE} TCP/443`]);
    });
  });

  it.each([
    ['postgresql', 'Route/tierline/tierline', 'api'],
    ['ingress', 'Ingress/tierline/tierline', 'server'],
  ])('with the values in %s.yaml, leads %s to the %s pods', async (shape, via, component) => {
    const profile = shape === 'ingress' ? 'kubernetes' : 'openshift';
    const state = await load([...SURROUNDINGS[profile], ...(await render(shape))], { profile });
    expect((await exposure(state)).exposed).toMatchObject([
      { via, port: 8080, verdict: 'allow', workload: `tierline/tierline-${component}` },
    ]);
  });

  it('gives each process settings that it takes without a warning, and files where they point', async () => {
    const pods = ofKind(await render('postgresql'), 'Deployment').map(({ spec }) => spec.template.spec);
    const configs = {};
    for (const { containers, volumes } of pods) {
      const [{ name, args, env, volumeMounts }] = containers;
      const variables = Object.fromEntries(
        env.map((it) => [it.name, it.value ?? SECRETS[it.valueFrom.secretKeyRef.key] ?? 'a-secret-of-some-length']),
      );
      const files = volumeMounts.flatMap(({ name: volume, mountPath }) => {
        const { configMap, projected } = volumes.find((it) => it.name === volume);
        const items = configMap?.items ?? projected?.sources.flatMap(({ secret }) => secret.items) ?? [];
        return items.map(({ path }) => `${mountPath}/${path}`);
      });
      expect(new Set(Object.values<string>(variables).filter((value) => value.startsWith('/etc/')))).toEqual(
        new Set(files),
      );
      expect(variables.NODE_EXTRA_CA_CERTS).toBeDefined();
      if (name !== 'agent') configs[name] = new Config({ role: args.at(-1) }, variables);
    }
    const common = {
      warnings: [],
      host: '0.0.0.0',
      publicUrl: 'https://tierline.apps.example.com',
      databaseUrl: SECRETS.uri,
    };
    expect(configs).toMatchObject({
      api: { ...common, roles: new Set(['api']), oidc: { clientId: 'tierline' }, git: { sshKeyFile: undefined } },
      projector: {
        ...common,
        roles: new Set(['projector']),
        redisUrl: SECRETS.url,
        sentinels: { addresses: [{ host: 'redis-0.data' }, { host: 'redis-1.data' }], password: expect.any(String) },
      },
      worker: {
        ...common,
        git: { sshKeyFile: expect.any(String), environment: { GIT_SSL_CAINFO: expect.any(String) } },
      },
    });
  });

  it('alerts only on metrics that the server has', async () => {
    const token = 'the-token-for-the-metrics';
    const server = await startServer({ env: { TIERLINE_METRICS_TOKEN: token } });
    onTestFinished(() => server.stop());
    const answer = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
    const served = Array.from((await answer.text()).matchAll(/^# TYPE (\w+) (\w+)/gm), ([, name, type]) =>
      type === 'histogram' ? `${name}_count` : name,
    );
    const [{ spec }] = ofKind(
      await render('postgresql', 'monitoring.without=["TierlineAgentSilent"]'),
      'PrometheusRule',
    );
    expect(JSON.stringify(spec)).not.toContain('TierlineAgentSilent');
    const used = readFileSync('deploy/chart/files/alerts.yaml', 'utf8').match(/tierline_\w+/g)!;
    expect(served).toEqual(expect.arrayContaining(used));
  });

  it.each([
    ['embedded', 'server.replicas={"api":2}', "/server/database': value must be 'postgresql'"],
    ['embedded', 'server.database="postgresql"', "missing property 'databaseUrl'"],
    ['embedded', 'server.volume.accessMode="ReadWriteMany"', '/server/volume/accessMode'],
    ['embedded', 'server.enabled=false', "/agent': missing property 'server'"],
    ['embedded', 'platform="kubernetes"', '/server/expose'],
    ['embedded', 'monitoring.enabled=true', "missing property 'token'"],
    ['embedded', 'server.redis={"url":{"secret":"a","key":"b"}}', "/networkPolicy': missing property 'redis'"],
    ['embedded', 'server.git={"sshKey":{"secret":"a","key":"b"}}', 'knownHosts'],
    ['embedded', 'server.env={"TIERLINE_WEBHOOK_SECRET":"in the open"}', '/server/env/TIERLINE_WEBHOOK_SECRET'],
    ['embedded', 'server.env={"TIERLINE_PORT":"80"}', 'TIERLINE_PORT'],
    ['embedded', 'server.hots="a"', 'hots'],
    ['embedded', 'pod.ids={"runAsUser":0}', '/pod/ids/runAsUser'],
    ['postgresql', 'server.replicas.projector=0', '/server/replicas/projector'],
    ['postgresql', 'networkPolicy.database=[]', '/networkPolicy/database'],
    ['agent', 'agent.enabled=false', '/agent/enabled'],
  ])('refuses %s.yaml with %s', async (shape, setting, reason) => {
    const { stderr } = await render(shape, setting).catch((error) => error);
    expect(stderr).toContain("values don't meet the specifications");
    expect(stderr).toContain(reason);
  });

  it('has the version of the program, whose image has all that its package does', () => {
    const { version, files } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(parse(readFileSync('deploy/chart/Chart.yaml', 'utf8'))).toMatchObject({ version, appVersion: version });
    const copied = Array.from(
      readFileSync('Dockerfile', 'utf8').matchAll(/^COPY --from=build \/app\/(\S+)/gm),
      ([, it]) => it,
    );
    const folders = files.filter((path) => !path.startsWith('!')).map((path) => path.split('/')[0]);
    expect(copied).toEqual(expect.arrayContaining(folders));
  });
});
