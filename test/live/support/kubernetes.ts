import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { describe } from 'vitest';
import { tempDir, until } from '../../support/index.ts';

const PROGRAMS = ['etcd', 'kube-apiserver', 'kubectl'];
const { TEST_KUBERNETES_BIN, TEST_POLICY_CRDS, PATH = '' } = process.env;

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [{ level: 'Metadata', verbs: ['create'], resources: [{ group: 'networking.k8s.io' }] }],
};

/** A TEST_KUBERNETES_BIN that lacks a program fails the tests: it never skips them. */
function find(program: string) {
  if (TEST_KUBERNETES_BIN) return join(TEST_KUBERNETES_BIN, program);
  return PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** `describe`, for tests that need an API server. Put their `beforeAll` inside it. */
export function describeOnKubernetes(name: string, tests: () => void) {
  const missing = PROGRAMS.filter((program) => !find(program));
  if (missing.length > 0) {
    process.stderr.write(
      `\nSKIPPED the tests of "${name}" against a real API server: no ${missing.join(' or ')} on PATH. Install them, or set TEST_KUBERNETES_BIN.\n`,
    );
  }
  describe.skipIf(missing.length > 0)(`${name}, on a real kube-apiserver`, () => {
    tests();
  });
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function end(child: ChildProcess | undefined, signal: NodeJS.Signals = 'SIGKILL') {
  if (!child || child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'close');
}

/** etcd and kube-apiserver on loopback. There are no controllers, so tests write pods and conditions themselves. */
export class Kubernetes {
  /** The path of an admin's kubeconfig, with the one context `test`. */
  kubeconfig = '';
  private token = randomUUID();
  private dir = '';
  private port = 0;
  private etcdUrl = '';
  private etcd?: ChildProcess;
  private apiServer?: ChildProcess;

  async start() {
    const { token } = this;
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    this.dir = await tempDir({
      'tokens.csv': `${token},admin,admin,system:masters\n`,
      'audit-policy.json': JSON.stringify(AUDIT_POLICY),
      'sa.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    });
    this.port = await freePort();
    this.etcdUrl = `http://127.0.0.1:${await freePort()}`;
    const peerUrl = `http://127.0.0.1:${await freePort()}`;
    this.kubeconfig = await this.kubeconfigFor(token);
    const flags = {
      'data-dir': 'etcd',
      'listen-client-urls': this.etcdUrl,
      'advertise-client-urls': this.etcdUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
      'unsafe-no-fsync': true,
    };
    this.etcd = spawn(find('etcd')!, asArguments(flags), { cwd: this.dir, stdio: 'ignore' });
    await this.startApiServer();
  }

  async startApiServer() {
    const flags = {
      'etcd-servers': this.etcdUrl,
      'secure-port': this.port,
      'cert-dir': 'certs',
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'feature-gates': 'WatchList=false,StrictIPCIDRValidation=true',
      'service-cluster-ip-range': '10.96.0.0/24',
      'authorization-mode': 'RBAC',
      'audit-policy-file': 'audit-policy.json',
      'audit-log-path': 'audit.log',
      'token-auth-file': 'tokens.csv',
      'disable-admission-plugins': 'ServiceAccount',
      'service-account-issuer': `https://127.0.0.1:${this.port}`,
      'service-account-key-file': 'sa.key',
      'service-account-signing-key-file': 'sa.key',
    };
    const child = spawn(find('kube-apiserver')!, asArguments(flags), { cwd: this.dir });
    this.apiServer = child;
    let log = '';
    child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
    const isReady = async () => {
      if (child.exitCode !== null) throw new Error(`kube-apiserver did not start:\n${log}`);
      return this.kubectl(['get', '--raw', '/readyz']).catch(() => false);
    };
    await until(isReady, 'kube-apiserver', 150_000);
  }

  stopApiServer() {
    return end(this.apiServer);
  }

  async stop() {
    await Promise.all([end(this.apiServer), end(this.etcd)]);
  }

  async kubeconfigFor(token: string) {
    const cluster = { server: `https://127.0.0.1:${this.port}`, 'certificate-authority': 'certs/apiserver.crt' };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    };
    const path = join(this.dir, `${randomUUID()}.kubeconfig`);
    await writeFile(path, JSON.stringify(config));
    return path;
  }

  async kubectl(args: string[], input = '') {
    const own = ['--kubeconfig', this.kubeconfig, '--cache-dir', join(this.dir, 'cache')];
    const child = spawn(find('kubectl')!, [...own, ...args], { env: { KUBECONFIG: this.kubeconfig } });
    child.stdin.on('error', () => undefined).end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    if (code !== 0) throw new Error(`kubectl ${args.join(' ')}: ${stderr}`);
    return stdout;
  }

  /** For a program that is to run this kubectl as the admin. */
  get env() {
    return {
      KUBECONFIG: this.kubeconfig,
      KUBECACHEDIR: join(this.dir, 'cache'),
      PATH: `${dirname(find('kubectl')!)}${delimiter}${PATH}`,
    };
  }

  /** What the API server would make of a new policy. Far quicker than kubectl. */
  dryRun(policy: any) {
    return this.request('POST', `${collectionOf(policy)}?dryRun=All&fieldValidation=Strict`, policy);
  }

  /** As the admin, or as the given user with the groups that follow it. */
  async request(method: string, path: string, body?: object, [user, ...groups]: readonly string[] = []) {
    const call = request(`https://127.0.0.1:${this.port}${path}`, {
      method,
      ca: await readFile(join(this.dir, 'certs/apiserver.crt')),
      headers: {
        authorization: `Bearer ${this.token}`,
        'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
        ...(user && { 'impersonate-user': user, 'impersonate-group': groups }),
      },
    });
    const [response] = (await once(call.end(JSON.stringify(body)), 'response')) as [IncomingMessage];
    return { status: response.statusCode, warning: response.headers.warning, body: (await json(response)) as any };
  }

  /** The creations of NetworkPolicies, as JSON lines. */
  auditLog() {
    return readFile(join(this.dir, 'audit.log'), 'utf8');
  }

  apply(items: object[], ...flags: string[]) {
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    return this.kubectl(['apply', '--server-side', '--force-conflicts', '--validate=false', '-f', '-', ...flags], list);
  }

  /** The upstream CRDs from TEST_POLICY_CRDS, or else ones that accept any spec. */
  async installPolicyCrds() {
    if (TEST_POLICY_CRDS) await this.kubectl(['apply', '--server-side', '-f', TEST_POLICY_CRDS]);
    else await this.apply(['AdminNetworkPolicy', 'BaselineAdminNetworkPolicy'].map((kind) => schemalessCrd(kind)));
    const kinds = `adminnetworkpolicies,baselineadminnetworkpolicies${TEST_POLICY_CRDS ? ',clusternetworkpolicies' : ''}`;
    await until(
      () =>
        this.kubectl(['get', kinds]).then(
          () => true,
          () => false,
        ),
      'the CRDs',
    );
  }
}

function asArguments(flags: object) {
  return Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
}

const pluralOf = (kind: string) => kind.toLowerCase().replace(/y$/, 'ie') + 's';

export function collectionOf({ apiVersion, kind, metadata }: any) {
  const isNamespaced = kind === 'NetworkPolicy' || kind === 'EgressFirewall';
  return `/apis/${apiVersion}${isNamespaced ? `/namespaces/${metadata?.namespace ?? 'default'}` : ''}/${pluralOf(kind)}`;
}

export function schemalessCrd(kind: string, apiVersion = 'policy.networking.k8s.io/v1alpha1', scope = 'Cluster') {
  const [[group, version], plural] = [apiVersion.split('/'), pluralOf(kind)];
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}
