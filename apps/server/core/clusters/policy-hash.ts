import { createHash } from 'node:crypto';
import { type Policy, writePolicy } from '#manifests';

/** Equal for policies that export as the same file, however they were written. */
export function policyHash(policy: Policy): string {
  return createHash('sha256').update(writePolicy(policy)).digest('hex');
}
