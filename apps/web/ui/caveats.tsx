import { Alert } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client.ts';

/** Where an answer is right for the inventory, and yet may not be right for the cluster. */
export function Caveats({ caveats }: { caveats: readonly Schemas['Caveat'][] | undefined }): ReactNode {
  if (!caveats) return null;
  return (
    <Alert isInline variant="warning" component="p" title="The cluster may behave differently">
      {caveats.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
    </Alert>
  );
}
