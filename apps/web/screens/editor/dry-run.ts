import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { answer, api, problemOf, type Schemas } from '../../api/client.ts';
import { useCluster } from '../../api/session.ts';
import { useSettled } from '../../ui/settled.ts';
import type { Diagnostic } from './code/code-editor.tsx';
import { contentOf, type Draft } from './draft.ts';

const TYPING_PAUSE_MS = 400;

export interface DryRun {
  isBlank: boolean;
  /** False while `result` and `error` are those of an earlier text. */
  isCurrent: boolean;
  result?: Schemas['DryRun'];
  error: Error | null;
  retry: () => unknown;
  /** Undefined while the text has changed since the dry run, because the line numbers would be wrong. */
  diagnostics?: Diagnostic[];
}

function isEmpty({ text, remove }: Draft): boolean {
  return text.trim() === '' && remove.length === 0;
}

/** What submitting the draft would show, asked for whenever typing pauses. */
export function useDryRun(draft: Draft): DryRun {
  const { name: cluster } = useCluster();
  const settled = useSettled(draft, TYPING_PAUSE_MS);
  const body = useMemo(() => contentOf(settled), [settled]);
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: ['dry-run', cluster, body],
    queryFn: ({ signal }) =>
      answer(api.POST('/clusters/{cluster}/dry-run', { params: { path: { cluster } }, body, signal })),
    enabled: !isEmpty(settled),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const isBlank = isEmpty(draft);
  const isCurrent = JSON.stringify(contentOf(draft)) === JSON.stringify(body) && !isPlaceholderData;
  const result = error ? undefined : data;
  const diagnostics = useMemo(() => {
    if (isBlank) return [];
    if (!isCurrent) return undefined;
    const diagnostics = (problemOf(error)?.problems ?? []).map((diagnostic) => ({
      ...diagnostic,
      severity: 'error' as const,
    }));
    return [...diagnostics, ...(result?.findings ?? [])].flatMap(({ line, severity, message, remedy = '' }) =>
      line === undefined ? [] : { line, severity, message: `${message} ${remedy}` },
    );
  }, [isBlank, isCurrent, error, result]);

  return { isBlank, isCurrent, result, error, retry: refetch, diagnostics };
}
