import { caveatsOf, modelOf, notRunning, withCaveats, type Caveated } from '#analysis';
import { ovnPreview, type OvnPreview } from '#ovn';
import type { SourceOptions } from '../input/options.ts';
import { readState, warnOfCaveats } from '../input/state.ts';
import { ovnLines } from '../render/ovn.ts';
import { print } from '../terminal/output.ts';
import { Remote } from './remote.ts';

export interface OvnOptions extends SourceOptions {
  readonly node?: string;
}

export async function runOvn(options: OvnOptions): Promise<void> {
  const remote = await Remote.of(options);
  const preview = await (remote ? remote.get('/ovn', { node: options.node }) : fromFiles(options));
  warnOfCaveats(preview.caveats);
  print(options.output, preview, ovnLines);
}

async function fromFiles(options: OvnOptions): Promise<Caveated<OvnPreview>> {
  const state = await readState(options);
  const model = modelOf(state);
  return withCaveats(ovnPreview(model, options.node), [...caveatsOf(state), ...notRunning(model)]);
}
