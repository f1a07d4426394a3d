import { z } from 'zod';

const SENTINEL_PORT = 26379;
const ADDRESS = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;

const address = z
  .string()
  .trim()
  .regex(ADDRESS, 'must list addresses like sentinel-0:26379, separated by commas')
  .transform((text) => {
    const [, ipv6, host, port = SENTINEL_PORT] = ADDRESS.exec(text)!;
    return { host: ipv6 ?? host!, port: Number(port) };
  });

export const SentinelEnvironment = z.object({
  TIERLINE_REDIS_SENTINELS: z
    .string()
    .transform((text) => text.split(','))
    .pipe(z.array(address))
    .optional(),
  TIERLINE_REDIS_SENTINEL_PASSWORD: z.string().optional(),
});

export interface SentinelSettings {
  readonly addresses: readonly { readonly host: string; readonly port: number }[];
  readonly password?: string;
}

export function sentinelSettings(env: z.infer<typeof SentinelEnvironment>): SentinelSettings | undefined {
  const { TIERLINE_REDIS_SENTINELS: addresses, TIERLINE_REDIS_SENTINEL_PASSWORD: password } = env;
  return addresses && { addresses, password };
}
