import { diff } from '#analysis';
import { listsAny, obstaclesTo } from '#engine';
import { type AdminPolicy, type ConversionTarget, convertPolicies, policyId, writePolicy } from '#manifests';
import type { InputOptions } from '../input/options.ts';
import { readState } from '../input/state.ts';
import { impactLines } from '../render/impact.ts';
import { CommandError, EXIT_NEGATIVE } from '../terminal/failure.ts';
import { printJson, printLines, warn } from '../terminal/output.ts';
import { counted } from '../terminal/text.ts';

export interface ConvertOptions extends InputOptions {
  readonly to: ConversionTarget;
  readonly output: string;
}

const LISTED_DIFFERENCES = 50;

export async function runConvert({ to, output, ...options }: ConvertOptions): Promise<void> {
  // The chosen profile only warns of ANPs that have no effect today. Both API versions count under `kubernetes` alone.
  const given = await readState(to === 'cnp' ? options : { ...options, profile: 'kubernetes' });
  const before = { ...given, profile: 'kubernetes' } as const;
  const { policies, notes, refusals } = convertPolicies(before.policies, to);
  if (refusals.length > 0) {
    const reasons = refusals.map(({ policy, message, remedy }) => `  ${policy}: ${message} ${remedy}`);
    throw new CommandError(['Nothing was converted, since not all of it can be expressed:', ...reasons].join('\n'));
  }
  if (policies.length === 0) throw new CommandError('The input has no admin policy to convert. Check the path.');

  const unchanged = before.policies.filter(({ kind }) => kind === 'NetworkPolicy');
  const { result, impact } = diff(before, { ...before, policies: [...policies, ...unchanged] }, LISTED_DIFFERENCES);
  const { caveats: _alreadyPrinted, ...summary } = result;
  const isSame = !listsAny(summary);
  const workloads = impact.before.topology.workloads.length;
  // Without workloads there is no connection to change, and an empty diff shows nothing.
  const proved = isSame && workloads > 0;

  for (const { policy, message } of notes) warn(`${policy}: ${message}`);
  warnOfOvn(policies, to);
  if (!isSame) process.exitCode = EXIT_NEGATIVE;
  if (output === 'json') {
    const proof = { profile: before.profile, proved, workloads, ...summary };
    printJson({ manifests: isSame ? policies : [], notes, proof });
  } else if (isSame) {
    const proof = proved
      ? `Proved: under the kubernetes profile, no connection of the ${counted(workloads, 'workload')} in the input changes.`
      : 'Not proved: the input has no workloads whose connections could be compared.';
    printLines([`# ${proof}`, ...policies.map((policy) => `---\n${writePolicy(policy).trimEnd()}`)]);
  } else {
    printLines(['Nothing was converted, since these connections would change:', '', ...impactLines(summary)]);
  }
}

function warnOfOvn(policies: readonly AdminPolicy[], to: ConversionTarget): void {
  if (to === 'cnp') {
    warn('OVN-Kubernetes does not install ClusterNetworkPolicy. On such a cluster, keep the policies that you have.');
    return;
  }
  for (const policy of policies) {
    const [obstacle] = obstaclesTo(policy, 'ovn-kubernetes');
    if (obstacle) warn(`OVN-Kubernetes will not install ${policyId(policy)}: ${obstacle.reason}.`);
  }
}
