import { z } from 'zod';

const amount = (unit: string, least: number, most: number): z.ZodType<number, string> =>
  z
    .string()
    .refine((text) => Number(text) >= least && Number(text) <= most, `must be from ${least} to ${most} ${unit}`)
    .transform(Number);

export const AnalysisEnvironment = z.object({
  TIERLINE_ANALYSIS_SECONDS: amount('seconds', 0.01, 86_400).default(300),
  // From 2,048 MB on, V8 lets a heap grow to four times what is in use before it collects.
  TIERLINE_ANALYSIS_HEAP_MB: amount('megabytes', 64, 65_536).default(2000),
  TIERLINE_MODEL_CACHE_MB: amount('megabytes', 1, 65_536).default(1800),
});

export interface AnalysisSettings {
  /** The budget of one task. */
  readonly seconds: number;
  /** The limit of one thread, with its models. */
  readonly heapMegabytes: number;
  /** For all threads together. */
  readonly cacheMegabytes: number;
}

export function analysisSettings(env: z.infer<typeof AnalysisEnvironment>): AnalysisSettings {
  return {
    seconds: env.TIERLINE_ANALYSIS_SECONDS,
    heapMegabytes: env.TIERLINE_ANALYSIS_HEAP_MB,
    cacheMegabytes: env.TIERLINE_MODEL_CACHE_MB,
  };
}
