import { loadAll } from 'js-yaml';
import type {
  AdminPeer,
  AdminPort,
  Metadata,
  NetworkPolicy,
  NetworkPolicyPeer,
  NetworkPolicyPort,
  Policy,
} from '#manifests';
import { writeSelector } from '#wording';
import { blankForm, DIRECTIONS, type Form, type Kind, KINDS, manifestOf, type PeerForm } from './model.ts';

type Manifest = Extract<Policy, { kind: Kind }>;

/**
 * The form for a text, if it is one policy that the form can show in full. The text is read without validation, then
 * written again and compared, so that the form never silently drops or alters anything.
 */
export function readForm(text: string): Form | undefined {
  try {
    const [manifest, ...others] = loadAll(text, { maxAliases: 0 }).filter(Boolean) as Manifest[];
    if (!manifest || others.length > 0 || !KINDS.includes(manifest.kind)) return undefined;
    if (manifest.kind === 'NetworkPolicy') addDefaults(manifest);
    const form = read(manifest);
    return canonical(manifestOf(form)) === canonical(manifest) ? form : undefined;
  } catch {
    return undefined;
  }
}

function addDefaults({ metadata, spec }: NetworkPolicy): void {
  Object.assign(metadata, { namespace: metadata.namespace ?? '' });
  Object.assign(spec, { policyTypes: spec.policyTypes ?? (spec.egress?.length ? ['Ingress', 'Egress'] : ['Ingress']) });
}

/** JSON that is the same for any order of keys, and whether or not a default is spelled out. */
function canonical(manifest: object): string {
  return JSON.stringify(manifest, (key, value: unknown) => {
    if (key === 'protocol' && value === 'TCP') return undefined;
    if (Array.isArray(value)) return value.length === 0 && (key === 'ingress' || key === 'egress') ? undefined : value;
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function read({ kind, metadata: written, spec }: Manifest): Form {
  const { name, namespace = '', ...metadata }: Metadata & { namespace?: string } = written;
  const types = 'policyTypes' in spec ? spec.policyTypes : [];
  return {
    kind,
    name,
    namespace,
    metadata,
    priority: 'priority' in spec ? String(spec.priority) : blankForm(kind).priority,
    subject: readPeer('subject' in spec ? spec.subject : spec),
    isolates: DIRECTIONS.filter((direction) => types.some((type) => type.toLowerCase() === direction)),
    rules: DIRECTIONS.flatMap((direction) =>
      (spec[direction] ?? []).map((rule) => ({
        direction,
        name: ('name' in rule && rule.name) || '',
        action: 'action' in rule ? rule.action : 'Allow',
        peers: (rule.from ?? rule.to ?? []).map(readPeer),
        ports: (rule.ports ?? []).map(readPort).join(', '),
      })),
    ),
  };
}

function readPeer(peer: AdminPeer | NetworkPolicyPeer): PeerForm {
  const blank = { namespaces: '', labels: '', addresses: '' };
  if ('domainNames' in peer) throw new Error('The form has no field for domain names.');
  if ('networks' in peer) return { ...blank, kind: 'addresses', addresses: peer.networks.join(', ') };
  if ('nodes' in peer) return { ...blank, kind: 'nodes', labels: writeSelector(peer.nodes) };
  if ('namespaces' in peer) return readPeer({ namespaceSelector: peer.namespaces });
  if ('pods' in peer) return readPeer(peer.pods);
  const { namespaceSelector, podSelector, ipBlock } = peer;
  if (ipBlock) {
    const addresses = [ipBlock.cidr, ipBlock.except?.join(', ')].filter(Boolean).join(' except ');
    return { ...blank, kind: 'addresses', addresses };
  }
  const selected = { ...blank, namespaces: writeSelector(namespaceSelector), labels: writeSelector(podSelector) };
  if (!namespaceSelector) return { ...selected, kind: 'own' };
  return { ...selected, kind: podSelector ? 'pods' : 'namespaces' };
}

function readPort(written: AdminPort | Partial<NetworkPolicyPort>): string {
  if ('namedPort' in written) return written.namedPort;
  if ('portNumber' in written) return readPort(written.portNumber);
  if ('portRange' in written) {
    const { protocol, start, end } = written.portRange;
    return readPort({ protocol, port: start, endPort: end });
  }
  const { protocol = 'TCP', port, endPort } = written;
  if (port === undefined) return '';
  return `${protocol === 'TCP' ? '' : `${protocol.toLowerCase()}/`}${port}${endPort === undefined ? '' : `-${endPort}`}`;
}
