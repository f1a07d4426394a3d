import type { Guarantee, GuaranteeEnd } from '#checks';
import { describeAddresses, describePorts, describeSelection, describeSelector, isEmptySelector } from '#engine';

/** Such as `All pods in namespace a can never reach all pods in namespace b on any port.` */
export function guaranteeInWords({ expect, from, to, ports, anyPod, differentIn }: Guarantee): string {
  const on = ports ? describePorts(ports) : { always: 'all ports', never: 'any port' }[expect];
  const where = differentIn ? `, where their namespaces have different values of ${differentIn}` : '';
  const words = `${endInWords(from)} can ${expect} reach ${endInWords(to)} on ${on}${where}${anyPod ? ', whatever pods come' : ''}.`;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function endInWords(end: GuaranteeEnd): string {
  if (end.nodes) return isEmptySelector(end.nodes) ? 'all nodes' : `nodes labelled ${describeSelector(end.nodes)}`;
  return end.cidrs ? describeAddresses(end.cidrs, end.except) : describeSelection(end);
}
