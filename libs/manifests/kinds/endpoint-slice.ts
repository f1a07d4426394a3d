import { readPort } from '../validation/values.ts';
import { type NamedPort, readAddresses, readNameAndProtocol } from './fields.ts';
import type { InventoryList } from './kind.ts';

export interface EndpointSlice {
  readonly namespace: string;
  readonly name: string;
  readonly service: string;
  readonly addresses: readonly string[];
  readonly ports: readonly NamedPort[];
}

export const endpointSlices: InventoryList<EndpointSlice> = {
  kinds: [{ apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice', plural: 'endpointslices' }],

  read(object, { namespace, name }) {
    const service = object.get('metadata').get('labels').get('kubernetes.io/service-name').text();
    if (!service || object.get('addressType').value === 'FQDN') return undefined;
    const endpoints = object.get('endpoints').items();
    const ports = object.get('ports').items();
    return {
      namespace,
      name,
      service,
      addresses: readAddresses(endpoints.flatMap((endpoint) => endpoint.get('addresses').items())).sort(),
      ports: ports
        .filter((port) => port.get('port').present)
        .map((port) => ({ ...readNameAndProtocol(port), port: readPort(port.get('port')) })),
    };
  },

  schema: ({ z, name, text, addresses, namedPort }) =>
    z.strictObject({ namespace: name, name, service: text, addresses, ports: z.array(z.strictObject(namedPort)) }),
};
