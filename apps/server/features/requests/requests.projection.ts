import type { AccessRequestEvent } from '#domain';
import type { Projection, Recorded, Transaction } from '#event-store';
import { Projects } from '../../platform/index.ts';

@Projects()
export class RequestsProjection implements Projection<AccessRequestEvent> {
  readonly name = 'access-requests';
  readonly version = 1;

  async reset(tx: Transaction): Promise<void> {
    await tx.accessRequest.deleteMany();
  }

  async apply(tx: Transaction, { event, at }: Recorded<AccessRequestEvent>): Promise<void> {
    switch (event.type) {
      case 'AccessRequested': {
        const { request: id, cluster, requester, flow, reason, until, namespaces, grantedBy, blockedBy } = event;
        await tx.accessRequest.create({
          data: {
            id,
            cluster,
            requester,
            ...flow,
            reason,
            until,
            ...blockedBy,
            namespaces: [...namespaces],
            change: grantedBy,
            createdAt: at,
          },
        });
        break;
      }
      case 'AccessRequestClosed':
        await tx.accessRequest.update({
          where: { id: event.request },
          data: { outcome: event.outcome, closedBy: event.by, closedText: event.text },
        });
        break;
    }
  }
}
