import type { z } from 'zod';
import type { Page, PageQuery } from '#contracts';
import { Refusal } from '#domain';
import { unstorableField } from '../../platform/http/storable.ts';

/** The key of the last item of the page before, or nothing on the first page. */
export function readCursor<Key>({ cursor }: Pick<PageQuery, 'cursor'>, key: z.ZodType<Key>): Key | undefined {
  if (!cursor) return undefined;
  const parsed = key.safeParse(decode(cursor));
  if (parsed.success && !unstorableField(parsed.data)) return parsed.data;
  throw new Refusal(
    'invalid',
    'invalid-cursor',
    'The cursor is not one that this list gave out.',
    'Pass the `nextCursor` of the page before, or start again without a cursor.',
  );
}

/** `rows` holds one more than the limit when there is a next page. */
export function toPage<Row>(
  rows: readonly Row[],
  { limit }: Pick<PageQuery, 'limit'>,
  keyOf: (row: Row) => unknown,
): Page<Row> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  if (last === undefined || rows.length <= limit) return { items };
  return { items, nextCursor: writeCursor(keyOf(last)) };
}

/** The condition for a column to hold a caller's text. Prisma would take `%` and `_` in it for wildcards. */
export function holding(search: string): { contains: string; mode: 'insensitive' } {
  return { contains: search.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' };
}

export function writeCursor(key: unknown): string {
  return Buffer.from(JSON.stringify(key)).toString('base64url');
}

function decode(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    return undefined;
  }
}
