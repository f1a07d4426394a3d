import { type ChangeContent, Refusal } from '#domain';
import { type Policy, policyId, readManifests, writePolicy } from '#manifests';
import { fileOf } from './drafts.ts';

type Files = ChangeContent['files'];

const BEFORE_MARKER = /^(?=---(?:\s|$))/m;

/** Replaces, removes or adds the given policies. Documents that hold none of them keep their text and comments. */
export function rewrite(
  files: Files[number][],
  replacements: ReadonlyMap<string, Policy | undefined>,
): Files[number][] {
  if (replacements.size === 0) return files;
  const found = new Set<string>();
  const rewriteDocument = (name: string, content: string): string => {
    const { policies, faults } = readManifests([{ name, content }], { policiesOnly: true });
    const readable = new Map(policies.map((policy) => [policyId(policy), policy]));
    const faulty = faults.map(({ policy }) => policy);
    const ids = [...new Set([...readable.keys(), ...faulty])];
    if (!ids.some((id) => replacements.has(id))) return content;
    const lost = faulty.find((id) => !replacements.has(id));
    if (lost) {
      const happened = `${lost} is not valid, so the list that holds it in ${name} cannot be rewritten.`;
      throw new Refusal('conflict', 'cannot-rebase', happened, 'Mend it first.');
    }
    for (const id of ids) found.add(id);
    const written = ids.flatMap((id) => (replacements.has(id) ? replacements : readable).get(id) ?? []);
    return written.map((policy) => `---\n${writePolicy(policy)}`).join('');
  };
  const rewritten = files.flatMap((file) => {
    const documents = file.content.split(BEFORE_MARKER);
    const content = documents.map((document) => rewriteDocument(file.name, document)).join('');
    if (content === file.content) return file;
    return content ? { ...file, content: content.replace(/^---\n/, '') } : [];
  });
  const added = [...replacements].flatMap(([id, policy]) => (policy && !found.has(id) ? fileOf(policy) : []));
  return [...rewritten, ...added];
}
