import { z } from 'zod';

export const PageQuery = z.object({
  cursor: z.string().max(1000).optional().describe('The `nextCursor` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type PageQuery = z.infer<typeof PageQuery>;

/** For a list that can be searched. `fields` says in what. */
export function searchIn(fields: string): z.ZodOptional<z.ZodString> {
  return z.string().trim().max(200).optional().describe(`Only those with this text in ${fields}`);
}

export interface Page<Item> {
  items: Item[];
  /** Absent on the last page. */
  nextCursor?: string;
}

/** The schema of a page of `item`, named after it. Call it once for each kind of item. */
export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  const id = item.meta()?.id;
  return z.object({ items: z.array(item), nextCursor: z.string().optional() }).meta(id ? { id: `${id}Page` } : {});
}
