import { z } from 'zod';
import { Name } from './names.ts';

export const Stage = z
  .strictObject({
    cluster: Name,
    soak: z
      .string()
      .regex(/^\d{1,4}[smhd]$/, 'Give a span such as 90m, 12h or 7d')
      .optional()
      .describe('How long a change must be in force here before it is opened in the next cluster'),
    withoutAgent: z
      .boolean()
      .optional()
      .describe('A change counts as in force here once it is in Git, or merged if the cluster has no repository'),
  })
  .meta({ id: 'Stage' });
export type Stage = z.infer<typeof Stage>;

const stages = z
  .array(Stage)
  .min(2, 'An order has at least two clusters')
  .max(20)
  .refine((list) => !list.at(-1)?.soak, 'Nothing follows the last cluster, so it has no soak');

export const Stages = z.strictObject({ stages }).meta({ id: 'Stages' });
export type Stages = z.infer<typeof Stages>;

export const PromotionOrder = z
  .strictObject({ name: Name, stages })
  .meta({ id: 'PromotionOrder', description: 'Clusters that a change goes through one after another' });
export type PromotionOrder = z.infer<typeof PromotionOrder>;

export const PromotionOrders = z.object({ items: z.array(PromotionOrder) }).meta({ id: 'PromotionOrders' });
export type PromotionOrders = z.infer<typeof PromotionOrders>;

export const OrderParams = z.object({ name: Name });
