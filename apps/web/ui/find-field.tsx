import type { ReactNode } from 'react';
import { AddressField } from './address-field.tsx';

interface Props {
  /** What can be searched for, such as "Workload or Route". */
  placeholder: string;
  value: string | undefined;
  onChange: (search: string | undefined) => unknown;
  /** Needed where a page has more than one. */
  label?: string;
}

/** The search field of any list. */
export function FindField({ label = 'Find', placeholder, value, onChange }: Props): ReactNode {
  return (
    <div className="tl-inline-field">
      <AddressField
        label={label}
        value={value}
        onChange={onChange}
        input={{ type: 'search', maxLength: 200, placeholder }}
      />
    </div>
  );
}
