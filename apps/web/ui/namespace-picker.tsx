import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { queryClient } from '../api/cache.ts';
import { get } from '../api/queries.ts';
import { useCluster } from '../api/session.ts';
import { AddressField } from './address-field.tsx';

const OFFERED = 50;

function ownNamespaces(cluster: string, search?: string): ReturnType<typeof get<'/clusters/{cluster}/namespaces'>> {
  return get('/clusters/{cluster}/namespaces', { path: { cluster }, query: { own: 'true', search, limit: OFFERED } });
}

/** The first few namespaces that the user may look into. */
export function useSomeNamespaces(search?: string): UseQueryResult<string[]> {
  return useQuery({
    ...ownNamespaces(useCluster().name, search),
    select: ({ items }) => items.map(({ name }) => name),
    placeholderData: keepPreviousData,
  });
}

interface Props {
  value: string | undefined;
  onChange: (namespace: string | undefined) => unknown;
  placeholder?: string;
}

/** Offers what matches as the user types. A whole name is taken at once, and Enter takes any, such as a former one. */
export function NamespacePicker({ value, onChange, placeholder = 'Type to choose' }: Props): ReactNode {
  const { name: cluster } = useCluster();
  const [search, setSearch] = useState<string>();
  const offered = useSomeNamespaces(search).data;
  const offer = async (text: string | undefined): Promise<unknown> => {
    setSearch(text);
    if (!text) return onChange(undefined);
    const found = await queryClient.fetchQuery(ownNamespaces(cluster, text)).catch(() => undefined);
    return found?.items.some(({ name }) => name === text) ? onChange(text) : false;
  };
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent<HTMLInputElement>): void => {
    if (key === 'Enter') onChange(currentTarget.value.trim() || undefined);
  };
  return (
    <div className="tl-inline-field">
      <AddressField
        label="Namespace"
        value={value}
        suggestions={offered}
        onChange={offer}
        input={{ placeholder, maxLength: 63, onKeyDown }}
      />
    </div>
  );
}
