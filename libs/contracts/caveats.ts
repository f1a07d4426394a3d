import { z } from 'zod';

const Caveat = z
  .object({ code: z.string().describe('Stable, unlike the message'), message: z.string() })
  .meta({ id: 'Caveat', description: 'Why an answer that is right for the inventory may be wrong for the cluster' });

export const caveats = z
  .array(Caveat)
  .readonly()
  .optional()
  .describe('Absent if there are none. A tenant gets only those about its own namespaces');
