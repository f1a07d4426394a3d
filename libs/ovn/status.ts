// The messages are the controller's own, word for word, so that they can be searched for.
import {
  ACL_LOGGING_ANNOTATION,
  labelOf,
  malformedLabelIn,
  type Obstacle,
  OVN_MAX_PRIORITY,
  priorityOf,
  readAclLogging,
} from '#engine/internal';
import { shortKind } from './ids.ts';
import type { Condition, OvnPolicy } from './rows.ts';

/** What one node reports. Nothing where the policy makes the controller crash. */
export function conditionOf(policy: OvnPolicy, obstacles: readonly Obstacle[], node: string): Condition | undefined {
  const type = `Ready-In-Zone-${node}`;
  const has = (cause: Obstacle['cause']): boolean => obstacles.some((obstacle) => obstacle.cause === cause);
  const failed = (message: string): Condition => ({ type, status: 'False', reason: 'SetupFailed', message });
  const [kind, name] = [shortKind(policy), policy.metadata.name];

  // In the order in which the controller comes across them.
  if (has('priority')) {
    const limit = `OVNK only supports priority ranges 0-${OVN_MAX_PRIORITY}`;
    return failed(`error attempting to add ANP ${name} with priority ${priorityOf(policy)} because, ${limit}`);
  }
  const malformed = malformedLabelIn(policy);
  if (malformed) {
    // The controller's cause goes on to spell out the syntax of a label.
    const { text, rule } = malformed;
    const place =
      rule && `cannot create ${kind.toLowerCase()} ${rule.direction} Rule ${rule.index} in ${kind} ${name}: `;
    return failed(`${place ?? ''}Invalid value: ${JSON.stringify(text)}`);
  }
  if (has('domain-names')) return undefined;
  if (has('logging')) {
    return failed(
      `cannot parse ${kind} ACL logging annotation, disabling it for ${kind} ${name}: ${loggingError(policy)}`,
    );
  }
  return { type, status: 'True', reason: 'SetupSucceeded', message: 'Setting up OVN DB plumbing was successful' };
}

function loggingError(policy: OvnPolicy): string {
  const text = labelOf(policy.metadata.annotations ?? {}, ACL_LOGGING_ANNOTATION) ?? '';
  const errors = badSeverities(policy, text).map(
    ([action, severity]) =>
      `disabling ${action} logging due to an invalid ${action} annotation. ${JSON.stringify(severity)} is not a valid log severity`,
  );
  if (errors.length > 0) return errors.length > 1 ? `[${errors.join(', ')}]` : errors.join();
  return `could not unmarshal ANP ACL annotation '${text}', disabling logging, err: ${JSON.stringify(jsonError(text))}`;
}

function badSeverities(policy: OvnPolicy, text: string): [action: string, severity: string][] {
  let entries: [string, unknown][];
  try {
    entries = Object.entries(JSON.parse(text) as object);
  } catch {
    return [];
  }
  const isRefused = (action: string, severity: string): boolean => {
    const annotations = { [ACL_LOGGING_ANNOTATION]: JSON.stringify({ [action]: severity }) };
    return typeof readAclLogging({ ...policy, metadata: { ...policy.metadata, annotations } }) === 'string';
  };
  return ['deny', 'allow', 'pass'].flatMap((action) => {
    const severity = entries.findLast(([key]) => key.toLowerCase() === action)?.[1];
    return typeof severity === 'string' && isRefused(action, severity) ? [[action, severity]] : [];
  });
}

/** Go's words for the two usual slips: no braces, and no quotes. */
function jsonError(text: string): string {
  const value = /^\s*([^\s{["\dtfn'-])/.exec(text)?.[1];
  if (value) return `invalid character '${value}' looking for beginning of value`;
  const key = /^\s*\{\s*(\w)/.exec(text)?.[1];
  return key ? `invalid character '${key}' looking for beginning of object key string` : 'invalid JSON';
}
