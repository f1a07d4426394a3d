import type { Labels } from '../policy.ts';
import type { Field } from '../validation/field.ts';
import { readPort } from '../validation/values.ts';
import { type NamedPort, readAddresses, readLabels, readNameAndProtocol } from './fields.ts';
import type { InventoryList } from './kind.ts';

export interface ServicePort extends NamedPort {
  readonly targetPort: number | string;
}

export interface Service {
  readonly namespace: string;
  readonly name: string;
  /** Absent where the Service's EndpointSlices are kept by something else. */
  readonly selector?: Labels;
  /** Its cluster IPs; empty when headless or not yet assigned. */
  readonly addresses: readonly string[];
  /** Its `externalIPs`, and those of its load balancer. Several Services may share one, on different ports. */
  readonly externalAddresses?: readonly string[];
  readonly ports: readonly ServicePort[];
  /** Its name resolves to its pods' own addresses, so nothing translates a port. */
  readonly headless?: true;
  readonly externalName?: string;
}

export const services: InventoryList<Service> = {
  kinds: [{ apiVersion: 'v1', kind: 'Service', plural: 'services' }],

  read(object, { namespace, name }) {
    const spec = object.get('spec');
    const selector = readLabels(spec.get('selector'));
    const clusterIps = [spec.get('clusterIP'), ...spec.get('clusterIPs').items()];
    const balancers = object.get('status').get('loadBalancer').get('ingress').items();
    // A balancer that proxies takes the connection itself, so its address is truly outside.
    const forwarded = balancers.filter((it) => it.get('ipMode').value !== 'Proxy').map((it) => it.get('ip'));
    const external = readAddresses([...spec.get('externalIPs').items(), ...forwarded]);
    const ports = spec.get('ports').items();
    return {
      namespace,
      name,
      selector: Object.keys(selector).length > 0 ? selector : undefined,
      addresses: readAddresses(clusterIps.filter((it) => it.value !== 'None')),
      externalAddresses: external.length > 0 ? external : undefined,
      ports: ports.filter((port) => port.present).map(readServicePort),
      headless: clusterIps.some((it) => it.value === 'None') || undefined,
      externalName: spec.get('externalName').text() || undefined,
    };
  },

  schema: ({ z, name, labels, addresses, namedPort, port, text, flag }) =>
    z.strictObject({
      namespace: name,
      name,
      selector: labels.optional(),
      addresses,
      externalAddresses: addresses.optional(),
      ports: z.array(z.strictObject({ ...namedPort, targetPort: z.union([port, text]) })),
      headless: flag,
      externalName: text.optional(),
    }),
};

function readServicePort(field: Field): ServicePort {
  const port = readPort(field.get('port'));
  const target = field.get('targetPort');
  let targetPort: number | string = port;
  if (target.value) targetPort = typeof target.value === 'string' ? target.value : readPort(target);
  return { ...readNameAndProtocol(field), port, targetPort };
}
