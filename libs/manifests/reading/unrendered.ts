import type { Diagnostic } from '../diagnostics.ts';
import { placeOf, type SourceObject } from './objects.ts';

const KUSTOMIZATION_FILE = /(^|[/\\])kustomization\.ya?ml$/;

/** The fields of a kustomization that can change what a policy says or sees. */
const TRANSFORMING = [
  'namespace',
  'namePrefix',
  'nameSuffix',
  'commonLabels',
  'labels',
  'patches',
  'patchesJson6902',
  'patchesStrategicMerge',
  'replacements',
  'components',
  'transformers',
  'helmCharts',
];

export function isKustomization({ value: { apiVersion, kind }, origin }: SourceObject): boolean {
  if (typeof kind !== 'string' || kind === '') return KUSTOMIZATION_FILE.test(origin.file);
  return typeof apiVersion === 'string' && apiVersion.startsWith('kustomize.config.k8s.io/');
}

/** A warning for an object that another tool turns into manifests. Skipped in silence, it would pass for applied. */
export function unrenderedIn(object: SourceObject): Diagnostic | undefined {
  const { value, origin } = object;
  if (value.kind === 'Template' && Array.isArray(value.objects)) {
    const message = 'The objects of an OpenShift Template are not read.';
    return { ...placeOf(origin), message, remedy: 'Give the output of oc process --local.' };
  }
  const field = isKustomization(object) ? TRANSFORMING.find((key) => Object.hasOwn(value, key)) : undefined;
  if (!field) return undefined;
  const message = 'A kustomization is not applied, so its files are read without this.';
  return { ...placeOf(origin, [field]), field, message, remedy: 'Give the output of kustomize build.' };
}
