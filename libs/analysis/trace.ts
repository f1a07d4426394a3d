import { trace as traceIn, type Flow, type Trace } from '#engine';
import { caveatsOf, withCaveats, type Caveated } from './caveats.ts';
import { modelOf, type State, type View } from './state.ts';

export function trace(state: State, flow: Flow, view?: View): Caveated<Trace> {
  return withCaveats(view ? view.trace(flow) : traceIn(modelOf(state), flow), caveatsOf(state, view));
}
