import { groupsAfter, type HeldRole, roleName, tokenWithout, type UserEvent } from '#domain';
import { Blobs, type Projection, type Recorded, type Transaction } from '#event-store';
import { Projects } from '../../platform/index.ts';
import { readDigest } from './secrets.ts';
import { admissionsIn, tokenView } from './views.ts';

@Projects()
export class IdentityProjection implements Projection<UserEvent> {
  readonly name = 'identity';
  readonly version = 2;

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
        await tx.user.update({ where, data: { singleSignOn: true, subject: event.subject } });
        break;
      case 'UserRemoved':
        await tx.user.delete({ where });
        await tx.token.updateMany({ where: { user }, data: { revoked: true } });
        break;
      case 'GroupsChanged': {
        const after = groupsAfter(admissionsIn(await tx.user.findUniqueOrThrow({ where })), event);
        const groups = after.map(({ group }) => group).sort();
        await tx.user.update({ where, data: { groups, admissions: JSON.stringify(after) } });
        break;
      }
      case 'RoleGranted':
        await tx.user.update({ where, data: { [columnOf(event)]: { push: roleName(event) } } });
        break;
      case 'RoleRevoked': {
        const held = (await tx.user.findUniqueOrThrow({ where }))[columnOf(event)];
        await tx.user.update({ where, data: { [columnOf(event)]: held.filter((it) => it !== roleName(event)) } });
        await narrowTokens(tx, user, event);
        break;
      }
      case 'TokenIssued': {
        const { tokenId: id, role, source, cluster, label, expiresAt, credential } = event;
        const digest = credential && (await readDigest(this.blobs, credential, tx));
        const [issuers, clusters] = [[...event.issuers], [...(event.clusters ?? [])]];
        await tx.token.create({
          data: {
            id,
            position,
            digest,
            user,
            role,
            source,
            cluster,
            clusters,
            label,
            issuers,
            createdAt: at,
            expiresAt,
          },
        });
        break;
      }
      case 'TokenRevoked':
        await tx.token.update({ where: { id: event.tokenId }, data: { revoked: true } });
        break;
    }
  }
}

function columnOf({ cluster }: HeldRole): 'roles' | 'clusterRoles' {
  return cluster === undefined ? 'roles' : 'clusterRoles';
}

async function narrowTokens(tx: Transaction, user: string, lost: HeldRole): Promise<void> {
  for (const row of await tx.token.findMany({ where: { user, role: lost.role, revoked: false } })) {
    const left = tokenWithout(tokenView(row), lost);
    const data = left ? { clusters: [...(left.clusters ?? [])] } : { revoked: true };
    await tx.token.update({ where: { id: row.id }, data });
  }
}
