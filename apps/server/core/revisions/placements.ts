import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import type { StoredInventory } from '#domain';
import { Blobs, Database, type Rows } from '#event-store';
import { BLOBS } from '../upcasters.ts';
import { type InventoryToStore, isPlacement, PLACEMENT_PREFIX } from './inventories.ts';

/** Where a cluster's pods run, after an update that only moved them. */
export interface Placement {
  readonly serial: number;
  readonly inventory: StoredInventory;
  /** A revision has been made of it. */
  readonly isRecorded: boolean;
}

/** The last serial that was given out, and its placement unless another inventory has come since. */
export interface LastPlacement {
  readonly serial: number;
  readonly placement?: Placement;
}

/** Flow logs are resolved by who had an address at the time, and may be uploaded this much later. */
const KEPT_MS = 7 * 24 * 60 * 60_000;

/**
 * Pods restart all day, and most policies cannot tell. So an agent's update that only moves pods makes no revision. It
 * is kept here, beside the log, and questions about the last revision are answered from it.
 */
@Injectable()
export class Placements {
  constructor(
    private readonly db: Database,
    private readonly blobs: Blobs,
  ) {}

  async last(cluster: string): Promise<LastPlacement> {
    const [row] = await this.db.lookUp<Placement & { holds: boolean }>`
      SELECT serial, inventory, placements.revision >= inventory_at AS holds,
        placements.name IS NOT DISTINCT FROM placement AS is_recorded
      FROM placements JOIN clusters ON clusters.name = cluster WHERE cluster = ${cluster} ORDER BY serial DESC LIMIT 1`;
    return { serial: row?.serial ?? 0, placement: row?.holds ? row : undefined };
  }

  /** Given if pods have moved since the last revision. */
  async pending(cluster: string): Promise<Placement | undefined> {
    const { placement } = await this.last(cluster);
    return placement?.isRecorded ? undefined : placement;
  }

  /** Gives false if another has taken the serial. */
  async add(
    row: Pick<Rows.Placement, 'cluster' | 'serial' | 'revision'>,
    { blob, summary, name }: InventoryToStore & { readonly name: string },
  ): Promise<boolean> {
    const starts = !('base' in blob && isPlacement(blob.base));
    const content = new Uint8Array(await promisify(gzip)(JSON.stringify(blob)));
    const data = { ...row, at: new Date(), inventory: { ...summary, hash: name }, name, content, starts };
    const { count } = await this.db.placement.createMany({ data, skipDuplicates: true });
    if (starts) await this.prune(row.cluster);
    return count > 0;
  }

  /** The JSON of an `InventoryBlob`, whether it is here or on record. */
  async inventoryText(hash: string): Promise<string> {
    if (!isPlacement(hash)) return this.blobs.text(BLOBS.inventory, hash);
    const { content } = await this.db.placement.findUniqueOrThrow({ where: { name: hash }, select: { content: true } });
    return (await promisify(gunzip)(content)).toString();
  }

  /** Up to a row that needs none before it, so that all which stay can be read. */
  private async prune(cluster: string): Promise<void> {
    await this.db.$executeRaw`
      DELETE FROM placements WHERE cluster = ${cluster} AND serial < (
        SELECT max(serial) FROM placements WHERE cluster = ${cluster} AND starts AND at < ${new Date(Date.now() - KEPT_MS)})`;
  }
}

export function newPlacementName(): string {
  return PLACEMENT_PREFIX + randomUUID();
}
