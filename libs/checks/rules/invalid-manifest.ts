import { defineCheck } from '../check.ts';

export const invalidManifest = defineCheck({
  id: 'invalid-manifest',
  severity: 'error',
  neverWaived: true,
  tenantsSee: 'policies',
  reports: 'A policy that the API server would refuse, or that it accepts but cannot mean.',
  why:
    'The API server drops an unknown field without a word, and takes any text for a protocol, an operator or a CIDR. ' +
    'Such a policy applies cleanly, and then does something other than what it says.',
  remedy: 'Correct the field that the finding names.',
  find: ({ faults }) =>
    faults.map(({ policy, field, file, line, message, remedy }) => ({
      key: policy,
      facts: [`${field?.replace(/\[\d+\]/g, '[]')} ${message}`],
      describe: () => ({ policy, field, file, line, message: field ? `${field}: ${message}` : message, remedy }),
    })),
});
