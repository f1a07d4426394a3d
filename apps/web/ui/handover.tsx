import { Button } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import { useCommand } from '../api/queries.ts';
import { useCluster, useMay } from '../api/session.ts';
import { useOpenChange } from './links.tsx';
import { Failure } from './states.tsx';

const WORDS = { takeOver: 'Take over', handBack: 'Hand back' } as const;

/** Submits the change, and opens its review. */
export function HandoverButton({ policy, way }: { policy: string; way: keyof typeof WORDS }): ReactNode {
  const { name: cluster } = useCluster();
  const openChange = useOpenChange();
  const body = { title: `${WORDS[way]} ${policy}`.slice(0, 200), [way]: [policy] };
  const submit = useCommand(
    () => api.POST('/clusters/{cluster}/changes', { params: { path: { cluster } }, body }),
    openChange,
  );
  if (!useMay('administer')) return null;
  return (
    <>
      <Button variant="secondary" isDisabled={submit.isPending} onClick={() => submit.mutate()}>
        {WORDS[way]} through review
      </Button>
      <Failure error={submit.error} />
    </>
  );
}
