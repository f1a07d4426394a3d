import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { get } from '../api/queries.ts';
import { useCluster } from '../api/session.ts';
import { TextField } from './forms.tsx';
import { useSettled } from './settled.ts';

const LABELS = { namespace: 'Namespace labels', pod: 'Pod labels', node: 'Node labels' };

interface Props {
  help?: ReactNode;
  on: keyof typeof LABELS;
  value: string;
  path?: string;
  /** Where an empty selector does not mean all. */
  placeholder?: string;
  onChange: (value: string) => void;
}

/** A selector in kubectl's notation, with the cluster's own labels offered for its last term. */
export function SelectorField({ help, on, value, path, placeholder, onChange }: Props): ReactNode {
  const { name: cluster } = useCluster();
  const [, earlier = '', last = ''] = /^(.*,\s*)?(.*)$/.exec(value) ?? [];
  const search = useSettled(last.slice(0, 100)) || undefined;
  const { data } = useQuery({
    ...get('/clusters/{cluster}/labels', { path: { cluster }, query: { search } }),
    placeholderData: keepPreviousData,
  });
  return (
    <TextField
      label={LABELS[on]}
      wide
      path={path}
      value={value}
      onChange={onChange}
      help={help}
      suggestions={data?.[on].flatMap(({ key, values }) => values.slice(0, 20).map((one) => `${earlier}${key}=${one}`))}
      input={{ placeholder: placeholder ?? `All ${on}s`, title: 'Such as env=prod, tier in (web, api), !legacy' }}
    />
  );
}
