import {
  splitCriteriaFor,
  endpointsOfLifeline,
  lifelinesOf,
  lint,
  reviewChange,
  type CheckContext,
  type Finding,
} from '#checks';
import { compare, compile, type Model } from '#engine';
import { EXIT_NEGATIVE } from '../failure.ts';
import { gapsInInventory } from '../input/blind-spots.ts';
import { readCheckSettings, readGuarantees } from '../input/check-files.ts';
import type { SourceOptions } from '../input/options.ts';
import { readInput } from '../input/state.ts';
import { lintLines, type ShownFinding } from '../render/lint.ts';
import { sarifOf } from '../render/sarif.ts';
import { print, printJson, warn } from '../terminal/output.ts';
import { Remote, revisionOf } from './remote.ts';

export interface LintOptions extends SourceOptions {
  readonly before?: readonly string[];
  readonly config?: string;
  readonly guarantees?: string;
  readonly output: string;
}

export async function runLint(options: LintOptions): Promise<void> {
  const remote = await Remote.of(options);
  const findings = remote
    ? await remote.all('/findings', { before: revisionOf('--before', options.before) })
    : (await findingsInFiles(options)).map(({ namespaces: _namespaces, forTenants: _forTenants, ...finding }) =>
        placed(finding, options),
      );
  if (options.output === 'sarif') printJson(sarifOf(findings));
  else print(options.output, { findings }, () => lintLines(findings, options.before ? 'new finding' : 'finding'));
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = EXIT_NEGATIVE;
}

/** Where no policy is to blame, the place is the file that makes the demand. Code scanning needs one for each result. */
function placed(finding: ShownFinding, { guarantees, config }: LintOptions): ShownFinding {
  if (finding.file !== undefined) return finding;
  return { ...finding, file: { 'guarantee-broken': guarantees, 'missing-label': config }[finding.rule] };
}

async function findingsInFiles(options: LintOptions): Promise<Finding[]> {
  const settings = await readCheckSettings(options.config);
  const guarantees = await readGuarantees(options.guarantees);
  const old = options.before && (await readInput(options.before, options));
  const { manifests, state } = await readInput(options.file, options, old);
  const context: CheckContext = {
    settings,
    guarantees,
    faults: manifests.faults,
    locate: (policy, path) => manifests.locate(policy, path),
  };
  const criteria = splitCriteriaFor(state, context);
  if (!old) {
    const model = compile(state, criteria);
    warnOfBlindSpots(model, context);
    return lint(model, context);
  }

  // Old policies that come without an inventory are taken to have run on the same one.
  const { workloads, pods, nodes } = old.state.inventory;
  const inventory = workloads.length + pods.length + nodes.length > 0 ? old.state.inventory : state.inventory;
  const impact = compare({ ...state, inventory, policies: old.state.policies }, state, criteria);
  warnOfBlindSpots(impact.after, context);
  return reviewChange(impact, { ...context, faultsBefore: old.manifests.faults });
}

/** Silence must not pass for a clean bill. */
function warnOfBlindSpots(model: Model, context: CheckContext): void {
  const { topology, inventory, profile, policies, rows } = model;
  const { settings, faults = [] } = context;
  if (policies.length + faults.length === 0) return warn('The input has no policies.');
  if (topology.workloads.length === 0) {
    return warn(
      'The input has no pods or workloads, so only the text of its policies is checked. Add them with another -f.',
    );
  }
  for (const gap of gapsInInventory(model.state, splitCriteriaFor(model, context).selections)) warn(gap);
  const unseen = lifelinesOf(inventory, profile, settings).filter(
    (lifeline) => lifeline.direction === 'egress' && endpointsOfLifeline(topology, lifeline).isEmpty,
  );
  if (unseen.length > 0 && rows.egress.terms.some(({ rule }) => rule.action === 'Deny')) {
    const titles = unseen.map(({ title }) => title).join(' or ');
    warn(`The input does not show ${titles}, so a cut would go unseen. Add the cluster's inventory with another -f.`);
  }
}
