import type { UserEvent } from '#domain';
import { Blobs, type Projection, type Recorded, type Transaction } from '#event-store';
import { Projects } from '../../platform/index.ts';
import { readDigest } from './secrets.ts';

@Projects()
export class IdentityProjection implements Projection<UserEvent> {
  readonly name = 'identity';
  readonly version = 1;

  constructor(private readonly blobs: Blobs) {}

  async reset(tx: Transaction): Promise<void> {
    await tx.token.deleteMany();
    await tx.user.deleteMany();
  }

  async apply(tx: Transaction, { event, at, position }: Recorded<UserEvent>): Promise<void> {
    const { user } = event;
    const where = { name: user };
    switch (event.type) {
      case 'UserCreated':
        await tx.user.create({ data: { name: user, roles: [], createdAt: at } });
        break;
      case 'UserLinked':
        await tx.user.update({ where, data: { singleSignOn: true } });
        break;
      case 'UserRemoved':
        await tx.user.delete({ where });
        await tx.token.updateMany({ where: { user }, data: { revoked: true } });
        break;
      case 'GroupsChanged': {
        const { groups } = await tx.user.findUniqueOrThrow({ where });
        const kept = groups.filter((group) => !event.left.includes(group));
        await tx.user.update({ where, data: { groups: [...new Set([...kept, ...event.joined])].sort() } });
        break;
      }
      case 'RoleGranted':
        await tx.user.update({ where, data: { roles: { push: event.role } } });
        break;
      case 'RoleRevoked': {
        const { roles } = await tx.user.findUniqueOrThrow({ where });
        await tx.user.update({ where, data: { roles: roles.filter((role) => role !== event.role) } });
        await tx.token.updateMany({ where: { user, role: event.role }, data: { revoked: true } });
        break;
      }
      case 'TokenIssued': {
        const { tokenId: id, role, source, cluster, label, expiresAt, credential } = event;
        const digest = credential && (await readDigest(this.blobs, credential, tx));
        const issuers = [...event.issuers];
        await tx.token.create({
          data: { id, position, digest, user, role, source, cluster, label, issuers, createdAt: at, expiresAt },
        });
        break;
      }
      case 'TokenRevoked':
        await tx.token.update({ where: { id: event.tokenId }, data: { revoked: true } });
        break;
    }
  }
}
