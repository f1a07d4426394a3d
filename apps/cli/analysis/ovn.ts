import { ovnPreview } from '#ovn';
import type { SourceOptions } from '../input/options.ts';
import { readModel } from '../input/state.ts';
import { ovnLines } from '../render/ovn.ts';
import { print, warn } from '../terminal/output.ts';
import { counted } from '../terminal/text.ts';
import { Remote } from './remote.ts';

export interface OvnOptions extends SourceOptions {
  readonly node?: string;
}

export async function runOvn(options: OvnOptions): Promise<void> {
  const remote = await Remote.of(options);
  if (remote) return print(options.output, await remote.get('/ovn', { node: options.node }), ovnLines);

  const model = await readModel(options);
  const preview = ovnPreview(model, options.node);
  const idle = model.topology.workloads.filter(({ pods }) => !pods.some((pod) => pod.node && pod.addresses[0])).length;
  if (idle > 0) {
    warn(`OVN lists only running pods, so this leaves out ${counted(idle, 'workload')} with none in the input.`);
  }
  print(options.output, preview, ovnLines);
}
