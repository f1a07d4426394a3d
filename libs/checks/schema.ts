// Apart from the index, so that the offline commands load zod only when they are given a file that needs it.
import { z } from 'zod';
import { PROTOCOLS } from '#engine';
import { isLabelKey, isLabelValue, isNamespaceName, parseCidr } from '#manifests';
import { SEVERITIES } from './finding.ts';
import type { Guarantee as StatedGuarantee } from './guarantees/guarantee.ts';
import { CHECKS } from './rules/index.ts';
import type { CheckSettings as StatedSettings } from './settings.ts';

export const LabelKey = z.string().refine(isLabelKey, 'Must be a label key, such as app.kubernetes.io/name');
const LabelValue = z
  .string('Must be text: put a number, true or false in quotes')
  .refine(isLabelValue, 'Must be a label value: up to 63 letters, digits, -, _ or .');
const NamespaceName = z.string().refine(isNamespaceName, 'Must be the name of a namespace');
const Cidr = z.string().refine((text) => parseCidr(text) !== undefined, 'Must be a CIDR, such as 192.0.2.0/24');
const Priority = z.number().int().min(0).max(1000);

// A record drops the key __proto__ unseen, which would leave a selector that matches everything.
const MatchLabels = z.preprocess(
  (labels, context) => {
    if (typeof labels === 'object' && labels !== null && Object.hasOwn(labels, '__proto__')) {
      context.addIssue({ code: 'custom', message: '__proto__ is not a label key' });
    }
    return labels;
  },
  z.record(LabelKey, LabelValue),
);

export const Selector = z.strictObject({
  matchLabels: MatchLabels.optional(),
  matchExpressions: z
    .array(
      z.discriminatedUnion('operator', [
        z.strictObject({
          key: LabelKey,
          operator: z.enum(['In', 'NotIn']),
          values: z.array(LabelValue).min(1).max(200),
        }),
        z.strictObject({ key: LabelKey, operator: z.enum(['Exists', 'DoesNotExist']) }),
      ]),
    )
    .max(50)
    .optional(),
});

function isPortList(text: string): boolean {
  return text.split(',').every((run) => {
    const [, first, last = first] = /^ *(\d{1,5})(?:-(\d{1,5}))? *$/.exec(run) ?? [];
    return Number(first) >= 1 && Number(first) <= Number(last) && Number(last) <= 65535;
  });
}

const PortList = z.preprocess(
  (ports) => (typeof ports === 'number' ? String(ports) : ports),
  z.string().max(1000).refine(isPortList, 'Must be ports from 1 to 65535, such as "80,8000-8999"'),
);

const Ports = z
  .partialRecord(z.enum(PROTOCOLS), PortList)
  .refine((ports) => Object.keys(ports).length > 0, 'Name some ports, such as {TCP: "443"}');

const POD_FIELDS = {
  namespace: NamespaceName.optional(),
  namespaceSelector: Selector.optional(),
  podSelector: Selector.optional(),
};

const PodLifeline = z
  .strictObject({ ...POD_FIELDS, ports: Ports.optional() })
  .refine((it) => !it.namespace !== !it.namespaceSelector, 'Give either namespace or namespaceSelector');

const NamespacePattern = z
  .string()
  .regex(/^(?:[a-z\d-]{1,63}\*?)$/, 'Must be the name of a namespace, or the start of one followed by *');

const RegisteredLabel = z.strictObject({
  key: LabelKey,
  on: z.enum(['namespace', 'pod', 'node']).optional().describe('Default: namespace'),
  values: z.array(LabelValue).min(1).max(1000).optional().describe('Default: any value'),
  required: z.boolean().optional().describe('Every tenant namespace must carry it'),
  controlledBy: z.enum(['platform', 'tenant']).optional().describe('Default: tenant on pods, else platform'),
});

const LabelRegistry = z
  .array(RegisteredLabel)
  .max(500)
  .superRefine((labels, context) => {
    const seen = new Set<string>();
    for (const [i, { key, on = 'namespace', required }] of labels.entries()) {
      const complain = (field: string, message: string): void =>
        context.addIssue({ code: 'custom', path: [i, field], message });
      if (seen.has(`${on} ${key}`)) complain('key', `The ${on} label ${key} is registered twice`);
      if (required && on !== 'namespace') complain('required', 'Only a namespace label can be required');
      seen.add(`${on} ${key}`);
    }
  });

const LabelPattern = z
  .string()
  .refine(
    (pattern) => isLabelValue(pattern.replace('*', 'x').replaceAll(/\{name(space)?\}/g, 'x')),
    'Must be a label value, which may hold {name}, {namespace} and one *',
  );

const ExpectedPods = z
  .strictObject({
    madeFrom: z
      .string()
      .max(253)
      .regex(/^[A-Za-z\d]+(\.[a-z\d-]+){2,}$/, 'Must be a kind with its group, such as Cluster.postgresql.cnpg.io')
      .optional()
      .describe('Without it, the pods come and go'),
    labels: z.record(LabelKey, z.union([LabelPattern, z.array(LabelPattern).min(1).max(50)])),
    inheritsLabels: z.boolean().optional().describe("The operator copies the resource's labels to its pods"),
  })
  .refine(
    ({ madeFrom, labels, inheritsLabels }) =>
      madeFrom || !(inheritsLabels || /\{name/.test(Object.values(labels).join())),
    {
      path: ['madeFrom'],
      message: 'Name the kind of resource that {name}, {namespace} or inheritsLabels refers to',
    },
  );

const Severities = z.strictObject(
  Object.fromEntries(
    CHECKS.map(({ id, neverWaived }) => [
      id,
      (neverWaived
        ? z.literal('error', 'This check is never waived, so it stays an error')
        : z.enum([...SEVERITIES, 'off'])
      ).optional(),
    ]),
  ),
);

/** What is left out has its default, which may hang on the profile: see `resolveSettings`. */
export const CheckSettings: z.ZodType<StatedSettings> = z
  .strictObject({
    minimumGap: z.number().int().min(1).max(50).optional().describe('Between neighbouring priorities. Default: 2'),
    band: z
      .strictObject({ from: Priority, to: Priority })
      .refine(({ from, to }) => from <= to, 'from must not be above to')
      .optional()
      .describe('The preferred priorities. Default: 30 to 70'),
    systemNamespaces: z.array(NamespacePattern).max(200).optional().describe("Replaces the profile's list"),
    lifelines: z
      .strictObject({
        dns: PodLifeline.nullable().optional(),
        apiServer: z.strictObject({ nodeSelector: Selector.optional(), ports: Ports.optional() }).nullable().optional(),
        router: PodLifeline.nullable().optional(),
        monitoring: PodLifeline.nullable().optional(),
      })
      .optional()
      .describe("Each replaces the profile's, and null turns it off"),
    labels: LabelRegistry.optional().describe('The label registry'),
    expectedPods: z.array(ExpectedPods).max(200).optional().describe('Pods that the inventory need not show'),
    severities: Severities.optional(),
  })
  .meta({ id: 'CheckSettings' });
export type CheckSettings = StatedSettings;

const GuaranteeEnd = z
  .strictObject({
    ...POD_FIELDS,
    cidrs: z.array(Cidr).min(1).max(100).optional(),
    except: z.array(Cidr).min(1).max(100).optional(),
    nodes: Selector.optional().describe('Nodes by label, with all that runs on their host network. `{}` is all'),
  })
  .refine(
    (end) => !(end.nodes && (end.cidrs ?? end.namespace ?? end.namespaceSelector ?? end.podSelector)),
    'Give nodes alone, without cidrs or pods',
  )
  .refine((end) => !(end.namespace && end.namespaceSelector), 'Give namespace or namespaceSelector, not both')
  .refine(
    (end) => !(end.cidrs && (end.namespace ?? end.namespaceSelector ?? end.podSelector)),
    'Give cidrs or pods, not both',
  )
  .refine((end) => !end.except || end.cidrs, 'except needs cidrs');

export const Guarantee = z
  .strictObject({
    name: z.string().refine(isNamespaceName, 'Must be up to 63 lower-case letters, digits and hyphens'),
    description: z.string().max(500).optional(),
    expect: z.enum(['always', 'never']),
    from: GuaranteeEnd,
    to: GuaranteeEnd,
    ports: Ports.optional().describe('Default: all ports'),
    differentIn: LabelKey.optional().describe('Only between namespaces that have this label with different values'),
    anyPod: z.boolean().optional().describe('For `never`: prove it for any pod and new namespace that could exist'),
  })
  .refine(({ expect, anyPod }) => !anyPod || expect === 'never', {
    path: ['anyPod'],
    message: 'Only a `never` guarantee can be proved for any pod. Remove anyPod',
  })
  .refine(({ from, to }) => !((from.cidrs ?? from.nodes) && (to.cidrs ?? to.nodes)), {
    path: ['to'],
    message: 'One end must be pods: no policy applies between addresses and nodes',
  })
  .refine(({ from, to, anyPod }) => !anyPod || !(from.nodes ?? to.nodes), {
    path: ['anyPod'],
    message: 'A guarantee about nodes is proved for the pods of today. Remove anyPod',
  })
  .refine(({ from, to, differentIn }) => !differentIn || !(from.cidrs ?? from.nodes ?? to.cidrs ?? to.nodes), {
    path: ['differentIn'],
    message: 'Addresses and nodes have no namespace to differ in. Give pods at both ends, or remove differentIn',
  })
  .meta({ id: 'Guarantee' }) satisfies z.ZodType<StatedGuarantee>;
export type Guarantee = StatedGuarantee;

export const GuaranteeFile = z.strictObject({
  guarantees: z
    .array(Guarantee)
    .max(1000)
    .superRefine((guarantees, context) => {
      for (const [i, { name }] of guarantees.entries()) {
        if (guarantees.findIndex((other) => other.name === name) === i) continue;
        context.addIssue({ code: 'custom', path: [i, 'name'], message: `Another guarantee is named ${name}` });
      }
    }),
});
