import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { queryClient } from '../api/cache.ts';
import type { Read } from '../api/queries.ts';
import { AddressField } from './address-field.tsx';

export const OFFERED = 50;

export interface PickerProps {
  value: string | undefined;
  onChange: (name: string | undefined) => unknown;
  placeholder?: string;
}

interface Props extends PickerProps {
  label: string;
  /** The first page of what matches. */
  read: (search: string | undefined) => Read<{ items: { name: string }[] }>;
}

/** Offers what matches as the user types. A whole name is taken at once, and Enter takes any, such as a former one. */
export function Picker({ label, read, value, onChange, placeholder = 'Type to choose' }: Props): ReactNode {
  const [search, setSearch] = useState<string>();
  const { data } = useQuery({ ...read(search), placeholderData: keepPreviousData });
  const offer = async (text: string | undefined): Promise<unknown> => {
    setSearch(text);
    if (!text) return onChange(undefined);
    const found = await queryClient.fetchQuery(read(text)).catch(() => undefined);
    return found?.items.some(({ name }) => name === text) ? onChange(text) : false;
  };
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent<HTMLInputElement>): void => {
    if (key === 'Enter') onChange(currentTarget.value.trim() || undefined);
  };
  return (
    <div className="tl-inline-field">
      <AddressField
        label={label}
        value={value}
        suggestions={data?.items.map(({ name }) => name)}
        onChange={offer}
        input={{ placeholder, maxLength: 63, onKeyDown }}
      />
    </div>
  );
}
