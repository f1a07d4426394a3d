import { exportFiles, type Policy } from '#manifests';
import { defineTask } from '../../core/analysis/task.ts';

export default defineTask(import.meta.url, (manifests: readonly string[]) => {
  const files = exportFiles(manifests.map((manifest) => JSON.parse(manifest) as Policy));
  return Array.from(files, ([path, content]) => ({ path, content }));
});
