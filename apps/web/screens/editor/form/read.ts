import { loadAll } from 'js-yaml';
import { type Selector, writeSelector } from '../../../ui/selectors.ts';
import { blankForm, DIRECTIONS, type Form, type Kind, manifestOf, type PeerForm, type RuleForm } from './model.ts';

interface Peer {
  namespaces?: Selector;
  namespaceSelector?: Selector;
  podSelector?: Selector;
  pods?: Peer;
  nodes?: Selector;
  networks?: string[];
  ipBlock?: { cidr: string; except?: string[] };
}

interface Port {
  protocol?: string;
  port?: number | string;
  endPort?: number;
  start?: number;
  end?: number;
  namedPort?: string;
  portNumber?: Port;
  portRange?: Port;
}

interface Rule {
  name?: string;
  action?: RuleForm['action'];
  from?: Peer[];
  to?: Peer[];
  ports?: Port[];
}

interface Manifest {
  kind: Kind;
  metadata: { name: string; namespace?: string };
  spec: Peer & { priority?: number; subject?: Peer; policyTypes?: string[]; ingress?: Rule[]; egress?: Rule[] };
}

const KINDS: readonly string[] = ['AdminNetworkPolicy', 'NetworkPolicy', 'BaselineAdminNetworkPolicy'];

/**
 * The form for a text, if that is one policy and the form says all of it. It is read on trust, then written again and
 * compared, so that the form never drops or alters anything unseen.
 */
export function readForm(text: string): Form | undefined {
  try {
    const [manifest, ...others] = loadAll(text, { maxAliases: 0 }).filter(Boolean) as Manifest[];
    if (!manifest || others.length > 0 || !KINDS.includes(manifest.kind)) return undefined;
    if (manifest.kind === 'NetworkPolicy') {
      manifest.metadata.namespace ??= '';
      manifest.spec.policyTypes ??= manifest.spec.egress?.length ? ['Ingress', 'Egress'] : ['Ingress'];
    }
    const form = read(manifest);
    return canonical(manifestOf(form)) === canonical(manifest) ? form : undefined;
  } catch {
    return undefined;
  }
}

/** The same for any order of keys, and whether or not a default is spelled out. */
function canonical(manifest: object): string {
  return JSON.stringify(manifest, (key, value: unknown) => {
    if (key === 'protocol' && value === 'TCP') return undefined;
    if (Array.isArray(value)) return value.length === 0 && (key === 'ingress' || key === 'egress') ? undefined : value;
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function read({ kind, metadata: { name, namespace = '', ...metadata }, spec }: Manifest): Form {
  return {
    kind,
    name,
    namespace,
    metadata,
    priority: String(spec.priority ?? blankForm(kind).priority),
    subject: readPeer(spec.subject ?? spec),
    isolates: DIRECTIONS.filter((direction) => spec.policyTypes?.some((type) => type.toLowerCase() === direction)),
    rules: DIRECTIONS.flatMap((direction) =>
      (spec[direction] ?? []).map(({ name: rule = '', action = 'Allow', from, to, ports = [] }) => ({
        direction,
        name: rule,
        action,
        peers: (from ?? to ?? []).map(readPeer),
        ports: ports.map(readPort).join(', '),
      })),
    ),
  };
}

function readPeer(peer: Peer): PeerForm {
  const { namespaces, namespaceSelector = namespaces, podSelector, nodes, networks, ipBlock } = peer.pods ?? peer;
  const block = ipBlock && [ipBlock.cidr, ipBlock.except?.join(', ')].filter(Boolean).join(' except ');
  const addresses = block ?? networks?.join(', ');
  let kind: PeerForm['kind'] = 'own';
  if (addresses !== undefined) kind = 'addresses';
  else if (nodes) kind = 'nodes';
  else if (namespaceSelector) kind = podSelector ? 'pods' : 'namespaces';
  return {
    kind,
    namespaces: writeSelector(namespaceSelector),
    labels: writeSelector(podSelector ?? nodes),
    addresses: addresses ?? '',
  };
}

function readPort(written: Port): string {
  const {
    protocol = 'TCP',
    namedPort,
    start,
    port = start ?? namedPort,
    endPort,
    end = endPort,
  } = written.portNumber ?? written.portRange ?? written;
  if (port === undefined) return '';
  return `${protocol === 'TCP' ? '' : `${protocol.toLowerCase()}/`}${port}${end === undefined ? '' : `-${end}`}`;
}
