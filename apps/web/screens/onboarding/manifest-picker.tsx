import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { Button } from '@patternfly/react-core';
import { type ReactNode, useRef, useState } from 'react';
import { counted, listed } from '#wording';

const MANIFEST = /\.(?:ya?ml|json)$/i;

/** Within its folder if one was chosen, since two folders may each have a file of one name. */
export function pathOf(file: File): string {
  return file.webkitRelativePath || file.name;
}

/** PowerShell writes `oc get > file` as UTF-16. A byte that cannot be read must not silently become another label. */
export async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const line = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1)[0]!.split('\n').length;
    throw new Error(
      `${pathOf(file)}:${line}: This line is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`,
    );
  }
}

/** The files that `-f FOLDER` would read. */
function isManifest(file: File): boolean {
  const isSkipped = pathOf(file)
    .split('/')
    .slice(1)
    .some((part) => part.startsWith('.') || part === 'node_modules');
  return MANIFEST.test(file.name) && !isSkipped;
}

/** Some files, or all the manifests in a folder. */
export function ManifestPicker({ onChoose }: { onChoose: (files: File[]) => void }): ReactNode {
  const [files, folder] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const [chosen, setChosen] = useState('Nothing is chosen');
  const choose = (input: HTMLInputElement, wanted: (file: File) => boolean): void => {
    const all = Array.from(input.files ?? []).filter(wanted);
    // Otherwise the same choice, made again after an edit, would go unnoticed.
    input.value = '';
    setChosen(
      all.length > 0 ? `${counted(all.length, 'file')}: ${listed(all.map(pathOf))}` : 'That holds no YAML or JSON file',
    );
    onChoose(all);
  };
  return (
    <>
      <div className="tl-row">
        <Button variant="secondary" onClick={() => files.current?.click()}>
          Choose files
        </Button>
        <Button variant="secondary" onClick={() => folder.current?.click()}>
          Choose a folder
        </Button>
      </div>
      <p className="tl-muted tl-prose" aria-live="polite">
        {chosen}
      </p>
      <input
        ref={files}
        hidden
        type="file"
        multiple
        aria-label="Manifests"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => choose(target, () => true)}
      />
      <input
        ref={folder}
        hidden
        type="file"
        aria-label="Folder to import"
        {...{ webkitdirectory: '' }}
        onChange={({ target }) => choose(target, isManifest)}
      />
    </>
  );
}
