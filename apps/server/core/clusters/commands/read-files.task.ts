import { formatDiagnostic, InputError, readManifests, type SourceFile } from '#manifests';
import { defineTask } from '../../analysis/task.ts';

const MAX_WARNINGS = 20;

/** Does for an upload what the command line does before it imports. */
export default defineTask(import.meta.url, ({ files, adopt }: { files: readonly SourceFile[]; adopt?: boolean }) => {
  const { inventory, policies, faults, warnings } = readManifests(files);
  const meaningless = faults.filter(({ tolerated }) => !tolerated);
  if (adopt && meaningless.length > 0) throw new InputError(meaningless);
  if (inventory.namespaces.length === 0) {
    const message = 'The input has no namespaces or workloads, so nothing was imported.';
    throw new InputError([{ file: files[0]?.name ?? 'files', message, remedy: 'Upload a dump of the cluster.' }]);
  }
  return {
    request: { inventory, adopt: adopt ? [...policies] : undefined },
    warnings: [...warnings, ...(adopt ? faults : [])].slice(0, MAX_WARNINGS).map(formatDiagnostic),
  };
});
