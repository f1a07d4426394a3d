import type { z } from 'zod';
import { readOneFile } from '#analysis';
import type { CheckSettings, Guarantee } from '#checks';
import { readChecked } from '#manifests';

export async function readCheckSettings(path: string | undefined): Promise<CheckSettings> {
  if (path === undefined) return {};
  const schemas = await import('#checks/schema');
  return readAs(path, schemas.CheckSettings, 'See "Settings" in docs/checks.md.');
}

/** `anyPod` is the default for the `never` guarantees that do not say, and have no nodes at an end. */
export async function readGuarantees(path: string | undefined, anyPod = false): Promise<Guarantee[]> {
  if (path === undefined) return [];
  const { GuaranteeFile } = await import('#checks/schema');
  const { guarantees } = await readAs(path, GuaranteeFile, 'See docs/guarantees.md.');
  return guarantees.map((it) =>
    anyPod && it.expect === 'never' && !it.from.nodes && !it.to.nodes ? { anyPod, ...it } : it,
  );
}

async function readAs<T>(path: string, schema: z.ZodType<T>, remedy: string): Promise<T> {
  return readChecked(await readOneFile(path), schema, remedy).value;
}
