import type { KeyboardEvent, ReactNode } from 'react';
import { AddressField } from './address-field.tsx';

/** A list with more items than this gets a search field. */
export const WORTH_SEARCHING = 10;

interface Props {
  value: string | undefined;
  onChange: (search: string | undefined) => unknown;
  /** What can be searched for, such as "Workload or Route". */
  placeholder?: string;
  label?: string;
}

/** The search field of any list. */
export function FindField({ label = 'Find', placeholder, value, onChange }: Props): ReactNode {
  const input = { type: 'search', maxLength: 200, placeholder, onKeyDown: ignoreEnter } as const;
  return (
    <div className="tl-inline-field">
      <AddressField label={label} value={value} onChange={onChange} input={input} />
    </div>
  );
}

/** In a dialog, Enter would confirm the very thing whose preview is being searched. */
function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter') event.preventDefault();
}

/** The same across the top of a list. It names the list, since a page may have several. */
export function FindBar({ of, ...field }: Pick<Props, 'value' | 'onChange'> & { of: string }): ReactNode {
  return (
    <div className="tl-find-bar">
      <FindField label={`Find ${of}`} {...field} />
    </div>
  );
}
