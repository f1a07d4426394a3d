// Checks the rules in .dependency-cruiser.cjs, and that no folders import each other in a circle.
import { cruise, format } from 'dependency-cruiser';
import config from '../.dependency-cruiser.cjs';

const { enhancedResolveOptions, ...options } = config.options;
const { output: graph } = await cruise(
  ['apps', 'libs'],
  { ...options, validate: true, ruleSet: config },
  enhancedResolveOptions,
);
const { output, exitCode } = await format(graph, { outputType: 'err' });
const circles = circlesIn(importsBetweenFolders(graph.modules));
console.log(
  output,
  ...circles.map((circle) => `\n  error no-circles-between-folders:\n    ${circle.join('\n    ')}\n`),
);
process.exitCode = exitCode || circles.length ? 1 : 0;

/**
 * For each folder, the folders beside it that it imports, with one example each. A folder includes its subfolders.
 * dependency-cruiser's own `scope: 'folder'` misses a circle when one of its imports points into a subfolder.
 */
function importsBetweenFolders(modules) {
  const imports = new Map();
  for (const { source, dependencies } of modules) {
    if (/\.test\.ts$|\/testing\//.test(source)) continue;
    for (const { resolved } of dependencies) {
      const paths = [source, resolved].map((file) => file.split('/').slice(0, -1));
      const depth = paths[0].findIndex((name, i) => name !== paths[1][i]);
      if (depth === -1 || depth === paths[1].length) continue;
      const [from, to] = paths.map((path) => path.slice(0, depth + 1).join('/'));
      imports.set(from, (imports.get(from) ?? new Map()).set(to, `${source} → ${resolved}`));
    }
  }
  return imports;
}

function circlesIn(imports) {
  const found = [];
  const done = new Set();
  const visit = (folder, path) => {
    const start = path.findIndex((step) => step.folder === folder);
    if (start !== -1) return found.push(path.slice(start).map(({ example }) => example));
    if (done.has(folder)) return;
    for (const [next, example] of imports.get(folder) ?? []) visit(next, [...path, { folder, example }]);
    done.add(folder);
  };
  for (const folder of imports.keys()) visit(folder, []);
  return found;
}
