export { createBackup } from './backup.ts';
export { type BlobKind, Blobs } from './blobs.ts';
export { writeRows } from './bulk.ts';
export { Database, type Transaction } from './database.ts';
export * from './errors.ts';
export { type CommandContext, EventStore, type Receipt } from './event-store.ts';
export type { Aggregate, DomainEvent, Recorded, Upcasters } from './events.ts';
export { DatabaseFailedOver } from './external/continuity.ts';
export { Prisma } from './generated/client.ts';
export type * as Rows from './generated/client.ts';
export { Notifications } from './notifications.ts';
export { type Outage, outageOf } from './outage.ts';
export { packagePath, PROGRAM_VERSION } from './program.ts';
export {
  type AnyProjection,
  type BatchProjection,
  type Progress,
  type Projection,
  ProjectionHalted,
  Projections,
} from './projections.ts';
export { restoreBackup } from './restore.ts';
export { Storage } from './storage.ts';
export { type Anchor, type Verification, verifyLog } from './verify.ts';
export type { Work } from './work.ts';
