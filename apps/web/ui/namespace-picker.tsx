import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type Answer, get, type Read } from '../api/queries.ts';
import { useCluster } from '../api/session.ts';
import { OFFERED, Picker, type PickerProps } from './picker.tsx';

function ownNamespaces(cluster: string, search?: string): Read<Answer<'/clusters/{cluster}/namespaces'>> {
  return get('/clusters/{cluster}/namespaces', { path: { cluster }, query: { own: 'true', search, limit: OFFERED } });
}

/** The first few namespaces that the user may look into. */
export function useSomeNamespaces(): UseQueryResult<string[]> {
  return useQuery({ ...ownNamespaces(useCluster().name), select: ({ items }) => items.map(({ name }) => name) });
}

export function NamespacePicker(props: PickerProps): ReactNode {
  const { name: cluster } = useCluster();
  return <Picker label="Namespace" read={(search) => ownNamespaces(cluster, search)} {...props} />;
}
