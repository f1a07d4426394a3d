import { resolve } from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { AnalysisEnvironment, type AnalysisSettings, analysisSettings } from './analysis-settings.ts';
import { GitEnvironment, type GitSettings, gitSettings } from './git-settings.ts';
import { OidcEnvironment, type OidcSettings, oidcSettings } from './oidc-settings.ts';
import { givenVariables, misspellings, WEBHOOK_SECRET } from './variables.ts';
import { SentinelEnvironment, type SentinelSettings, sentinelSettings } from './redis-settings.ts';

const PROCESS_ROLES = ['api', 'projector', 'worker'] as const;
export type ProcessRole = (typeof PROCESS_ROLES)[number];

const SHORTEST_EXPOSED_TOKEN = 16;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;

/** The command line's options, which win over the environment. */
export interface ServeOptions {
  readonly data?: string;
  readonly host?: string;
  readonly port?: string;
  readonly role?: string;
  readonly demo?: boolean;
}

const VARIABLE_OF_OPTION = {
  data: 'TIERLINE_DATA',
  host: 'TIERLINE_HOST',
  port: 'TIERLINE_PORT',
  role: 'TIERLINE_ROLE',
} as const;

const url = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({ protocol, error: `must be a URL like ${example}` });
const commaList = z.string().transform((text) => text.split(',').map((item) => item.trim()));
const token = z.string().regex(/^[!-~]{16,512}$/, 'must be 16 to 512 ASCII characters, with no spaces');
const port = z.string().refine((text) => /^\d+$/.test(text) && Number(text) <= 65535, 'must be from 0 to 65535');
const rate = z
  .string()
  .regex(/^[1-9]\d{0,8}$/, 'must be a number of requests a second')
  .transform(Number);
const network = z
  .string()
  .refine((text) => ipaddr.isValid(text) || ipaddr.isValidCIDR(text), 'must list addresses or CIDRs');

/** Every setting, as listed in docs/configuration.md. No message may repeat a value, since some are secrets. */
export const Environment = z.object({
  TIERLINE_DATA: z.string().default('.tierline'),
  TIERLINE_HOST: z.string().default('127.0.0.1'),
  TIERLINE_PORT: port.transform(Number).default(8080),
  TIERLINE_ROLE: commaList
    .pipe(z.array(z.enum(PROCESS_ROLES, `must list some of ${PROCESS_ROLES.join(', ')}`)))
    .default([...PROCESS_ROLES]),
  TIERLINE_PUBLIC_URL: url(/^https?$/, 'https://tierline.example.com').optional(),
  TIERLINE_TRUSTED_PROXIES: commaList.pipe(z.array(network)).optional(),
  TIERLINE_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).optional(),
  TIERLINE_ADMIN_TOKEN: z
    .string()
    .regex(/^[!-~]{1,512}$/, 'must be up to 512 ASCII characters, with no spaces')
    .optional(),
  TIERLINE_METRICS_TOKEN: token.optional(),
  DATABASE_URL: url(/^postgres(ql)?$/, 'postgresql://user:password@host:5432/tierline').optional(),
  REDIS_URL: url(/^rediss?$/, 'redis://:password@host:6379').optional(),
  TIERLINE_REDIS_PREFIX: z
    .string()
    .regex(/^[\w.-]+$/, 'may hold only letters, digits, ".", "_" and "-"')
    .default('tierline'),
  TIERLINE_USER_RATE_LIMIT: rate.default(5000),
  TIERLINE_TENANT_RATE_LIMIT: rate.default(500),
  TIERLINE_TRAFFIC_DAYS: z
    .string()
    .refine(
      (text) => /^\d+(\.\d+)?$/.test(text) && Number(text) > 0 && Number(text) <= 400,
      'must be above 0, up to 400',
    )
    .transform(Number)
    .default(30),
  ...SentinelEnvironment.shape,
  ...OidcEnvironment.shape,
  ...GitEnvironment.shape,
  ...AnalysisEnvironment.shape,
});

class InvalidConfig extends Error {
  constructor(problems: readonly string[]) {
    super(['The configuration is not valid:', ...new Set(problems)].join('\n  '));
  }
}

/** The one place that reads the server's environment. */
export class Config {
  readonly dataDir: string;
  readonly host: string;
  readonly port: number;
  readonly roles: ReadonlySet<ProcessRole>;
  readonly demo: boolean;
  readonly publicUrl?: string;
  readonly trustedProxies?: string[];
  readonly logLevel: (typeof LOG_LEVELS)[number];
  readonly adminToken?: string;
  readonly metricsToken?: string;
  readonly databaseUrl?: string;
  readonly redisUrl?: string;
  readonly redisPrefix: string;
  readonly sentinels?: SentinelSettings;
  readonly userRateLimit: number;
  readonly tenantRateLimit: number;
  readonly trafficDays: number;
  readonly oidc?: OidcSettings;
  readonly git: GitSettings;
  readonly analysis: AnalysisSettings;
  /** By the name of the variable. A webhook can name no other, so an admin cannot sign with DATABASE_URL. */
  readonly webhookSecrets: ReadonlyMap<string, string>;
  /** What is probably a mistake, but no reason not to start. */
  readonly warnings: readonly string[];

  constructor(options: ServeOptions, environment: NodeJS.ProcessEnv = process.env) {
    const given = givenVariables(environment);
    const env = readEnvironment(options, given);
    this.dataDir = resolve(env.TIERLINE_DATA);
    this.host = env.TIERLINE_HOST;
    this.port = env.TIERLINE_PORT;
    this.roles = new Set(env.TIERLINE_ROLE);
    this.demo = options.demo ?? false;
    this.publicUrl = env.TIERLINE_PUBLIC_URL?.replace(/\/+$/, '');
    this.trustedProxies = env.TIERLINE_TRUSTED_PROXIES;
    // The demo prints its credentials on the terminal, where a line per request would scroll them away.
    this.logLevel = env.TIERLINE_LOG_LEVEL ?? (this.demo ? 'warn' : 'info');
    this.adminToken = env.TIERLINE_ADMIN_TOKEN;
    this.metricsToken = env.TIERLINE_METRICS_TOKEN;
    this.databaseUrl = env.DATABASE_URL;
    this.redisUrl = env.REDIS_URL;
    this.redisPrefix = env.TIERLINE_REDIS_PREFIX;
    this.sentinels = sentinelSettings(env);
    this.userRateLimit = env.TIERLINE_USER_RATE_LIMIT;
    this.tenantRateLimit = env.TIERLINE_TENANT_RATE_LIMIT;
    this.trafficDays = env.TIERLINE_TRAFFIC_DAYS;
    this.oidc = oidcSettings(env);
    this.git = gitSettings(env, environment);
    this.analysis = analysisSettings(env);
    this.webhookSecrets = new Map(Object.entries(given).filter(([name]) => WEBHOOK_SECRET.test(name)));
    this.warnings = [
      ...misspellings(Object.keys(given), Object.keys(Environment.shape)),
      ...[...this.webhookSecrets].flatMap(([name, secret]) => (secret.startsWith('whsec_') ? [] : unprefixed(name))),
    ];

    if (!this.oidc && (env.TIERLINE_OIDC_ISSUER || env.TIERLINE_OIDC_CLIENT_ID || env.TIERLINE_OIDC_GROUPS)) {
      throw new InvalidConfig([
        'single sign-on needs all of TIERLINE_OIDC_ISSUER, TIERLINE_OIDC_CLIENT_ID and TIERLINE_OIDC_GROUPS',
      ]);
    }
    if (this.sentinels && !this.redisUrl) {
      throw new InvalidConfig(['TIERLINE_REDIS_SENTINELS needs a REDIS_URL like redis://:password@MASTER_NAME']);
    }
    const exposed = this.publicUrl !== undefined || !['127.0.0.1', '::1', 'localhost'].includes(this.host);
    if (exposed && this.adminToken && this.adminToken.length < SHORTEST_EXPOSED_TOKEN) {
      throw new InvalidConfig([
        `TIERLINE_ADMIN_TOKEN must have at least ${SHORTEST_EXPOSED_TOKEN} characters on a server that others can reach`,
      ]);
    }
    if (!this.databaseUrl && this.roles.size < PROCESS_ROLES.length) {
      const setting = options.role === undefined ? 'TIERLINE_ROLE' : '--role';
      throw new InvalidConfig([
        `${setting} needs DATABASE_URL: the embedded database serves one process, with every role`,
      ]);
    }
  }

  /** What the log must never show. Passwords inside URLs are found by their form. */
  get secrets(): string[] {
    return [
      this.adminToken,
      this.metricsToken,
      this.oidc?.clientSecret,
      this.sentinels?.password,
      ...this.webhookSecrets.values(),
    ].filter((secret) => secret !== undefined);
  }
}

function unprefixed(variable: string): string {
  return `${variable} does not start with whsec_, as the libraries of Standard Webhooks expect. Set it to whsec_ and the base64 of its present value, which is the same key.`;
}

function readEnvironment(options: ServeOptions, given: Record<string, string>): z.infer<typeof Environment> {
  const values = { ...given };
  const sources = new Map<unknown, string>();
  for (const [option, variable] of Object.entries(VARIABLE_OF_OPTION)) {
    const value = options[option as keyof typeof VARIABLE_OF_OPTION];
    if (value === undefined) continue;
    // An empty host would listen on every interface.
    if (value.trim() === '') throw new InvalidConfig([`--${option} must not be empty`]);
    values[variable] = value;
    sources.set(variable, `--${option}`);
  }
  const { data, error } = Environment.safeParse(values);
  if (data) return data;
  throw new InvalidConfig(
    error.issues.map(({ path: [name], message }) => `${sources.get(name) ?? String(name)} ${message}`),
  );
}
