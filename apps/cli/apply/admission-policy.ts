// The names are written into the expressions. A parameter object could be deleted before the policies that it guards.
import { dump } from 'js-yaml';
import { WATCHED_POLICY_KINDS } from '#manifests';
import type { Output } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';

export interface NamespaceOwner {
  readonly namespace: string;
  readonly user: string;
}

export interface AdmissionOptions extends Output {
  readonly gitops: readonly string[];
  readonly owner?: readonly string[];
  readonly ownerIn?: readonly NamespaceOwner[];
  readonly emergencyGroup: string;
  readonly warn?: boolean;
}

const NAME = 'tierline-policy-writers';
const API_VERSION = 'admissionregistration.k8s.io/v1';

/** They empty a namespace that is being deleted, and collect what has lost its owner. */
const CLEANERS = [
  'system:serviceaccount:kube-system:namespace-controller',
  'system:serviceaccount:kube-system:generic-garbage-collector',
  // Both of them, where the controller manager does not give each controller an account.
  'system:kube-controller-manager',
];

export function printAdmissionPolicy(options: AdmissionOptions): void {
  const list = { apiVersion: 'v1', kind: 'List', items: [policyOf(options), bindingOf(options)] };
  print(options.output, list, ({ items }) => [
    items
      .map((it) => dump(it, { lineWidth: -1 }))
      .join('---\n')
      .trimEnd(),
  ]);
}

function policyOf({ gitops, owner = [], ownerIn = [], emergencyGroup }: AdmissionOptions): object {
  const writers = [
    ...[...gitops, ...owner].map((user) => matches('variables.user', user)),
    ...ownerIn.map(
      ({ namespace, user }) =>
        `(variables.home != "" && ${matches('variables.home', namespace)} && ${matches('variables.user', user)})`,
    ),
  ];
  const unchanged = (field: string): string => `object.${field} == oldObject.${field}`;
  const variables = {
    user: 'request.userInfo.username',
    home: 'has(request.namespace) ? request.namespace : ""',
    isWriter: writers.join(' ||\n'),
    // Controllers write finalizers, and a status that is no subresource, through the policy itself.
    keepsContent: [
      'request.operation == "UPDATE"',
      ...['?spec', 'metadata.?labels', 'metadata.?annotations'].map(unchanged),
    ].join(' &&\n'),
    // Whoever could give a policy an owner could have the garbage collector delete it.
    isHarmless: `variables.keepsContent && ${unchanged('metadata.?ownerReferences')}`,
    cleansUp: `variables.user in ${JSON.stringify(CLEANERS)} &&\n(request.operation == "DELETE" || variables.keepsContent)`,
    isAllowed: 'variables.isWriter || variables.isHarmless || variables.cleansUp',
    isEmergency: `!variables.isAllowed && has(request.userInfo.groups) && ${JSON.stringify(emergencyGroup)} in request.userInfo.groups`,
  };
  return {
    apiVersion: API_VERSION,
    kind: 'ValidatingAdmissionPolicy',
    metadata: { name: NAME },
    spec: {
      failurePolicy: 'Fail',
      matchConstraints: {
        // No subresource is named, so the network controller's writes to `status` never come here.
        resourceRules: WATCHED_POLICY_KINDS.map(({ apiVersion, plural }) => ({
          apiGroups: [apiVersion.split('/')[0]],
          apiVersions: ['*'],
          operations: ['CREATE', 'UPDATE', 'DELETE'],
          resources: [plural],
        })),
      },
      variables: Object.entries(variables).map(([name, expression]) => ({ name, expression })),
      validations: [
        {
          expression: 'variables.isAllowed || variables.isEmergency',
          reason: 'Forbidden',
          message: `Network policies are changed through Tierline: propose a change there. In an emergency, write as a member of the group ${emergencyGroup}.`,
        },
      ],
      auditAnnotations: [{ key: 'emergency', valueExpression: 'variables.isEmergency ? string(variables.user) : ""' }],
    },
  };
}

function bindingOf({ warn }: AdmissionOptions): object {
  return {
    apiVersion: API_VERSION,
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata: { name: NAME },
    spec: { policyName: NAME, validationActions: [warn ? 'Warn' : 'Deny', 'Audit'] },
  };
}

/** A JSON string is also one in CEL. */
function matches(variable: string, pattern: string): string {
  return pattern.endsWith('*')
    ? `${variable}.startsWith(${JSON.stringify(pattern.slice(0, -1))})`
    : `${variable} == ${JSON.stringify(pattern)}`;
}
