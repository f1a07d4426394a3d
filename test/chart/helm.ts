import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadAll } from 'js-yaml';

const { TEST_HELM } = process.env;
const CHART = join(import.meta.dirname, '../../deploy/chart');

/** A TEST_HELM that names no program fails the tests: it never skips them. */
export const lacksHelm = !TEST_HELM && spawnSync('helm', ['version']).error !== undefined;
if (lacksHelm)
  process.stderr.write('\nSKIPPED the tests of the chart: no helm on PATH. Install it, or set TEST_HELM.\n');

/** The files in values/. */
export const SHAPES = ['embedded', 'postgresql', 'ingress', 'agent'];

export async function helm(command: string[], shape: string, ...more: string[]) {
  const values = join(import.meta.dirname, 'values', `${shape}.yaml`);
  const args = [...command, 'tierline', CHART, '--values', values, ...more];
  return (await promisify(execFile)(TEST_HELM ?? 'helm', args)).stdout;
}

/** Each setting is `PATH=JSON`. */
export async function render(shape: string, ...settings: string[]): Promise<any[]> {
  const flags = settings.flatMap((setting) => ['--set-json', setting]);
  return loadAll(await helm(['template'], shape, '--namespace', 'tierline', ...flags)).filter(Boolean);
}

export const ofKind = (objects: any[], kind: string) => objects.filter((object) => object.kind === kind);
