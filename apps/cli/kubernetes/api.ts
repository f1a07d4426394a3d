import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WatchedKind } from '#manifests';
import { CommandError } from '../terminal/failure.ts';
import { Connection } from './connection.ts';
import type { KubeContext } from './kubeconfig.ts';

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid?: string;
    readonly resourceVersion: string;
    readonly generation?: number;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
    readonly ownerReferences?: readonly {
      readonly kind: string;
      readonly name: string;
      readonly controller?: boolean;
    }[];
    readonly managedFields?: readonly { readonly time?: string; readonly subresource?: string }[];
  };
  readonly spec?: unknown;
  readonly status?: unknown;
}

export interface Page {
  readonly items: readonly KubeObject[];
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string };
}

export interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: KubeObject;
}

interface Status {
  readonly code: number;
  readonly message?: string;
}

const PAGE_SIZE = 500;
/** Under the minute after which load balancers commonly cut a quiet connection. */
const WATCH_SECONDS = 50;
/** Longer than a watch lasts, so only a connection that has died without a word is quiet for so long. */
const SILENCE_MS = 75_000;
/** As many as client-go makes. */
const RETRIES = 10;
const LONGEST_WAIT_S = 60;
const REQUEST = { headers: { accept: 'application/json', 'user-agent': 'tierline' }, timeout: SILENCE_MS };
const REMEDIES: Readonly<Record<number, string>> = {
  401: ' Log in to the cluster again.',
  403: ' It needs the rights of the ClusterRole in deploy/agent.yaml.',
};

/** The API server said no. */
class KubeError extends CommandError {
  readonly code: number;

  constructor({ code, message }: Status) {
    // No right would help a request that came without a credential.
    const remedy = REMEDIES[message?.includes('User "system:anonymous"') ? 401 : code] ?? '';
    super(`The cluster answered ${code}${message ? `: ${message.replace(/\.$/, '')}` : ''}.${remedy}`);
    this.code = code;
  }
}

export function answered(error: unknown, code: number): boolean {
  return error instanceof KubeError && error.code === code;
}

/** Reads plain JSON. The library's typed clients rename fields (`from` becomes `_from`) and drop unknown ones. */
export class KubeApi {
  readonly server: string;
  private readonly connection: Connection;

  constructor(
    context: KubeContext,
    private readonly signal: AbortSignal,
  ) {
    this.server = context.cluster.server;
    this.connection = new Connection(context, signal);
  }

  async page(resource: WatchedKind, cursor?: string): Promise<Page> {
    const query = { limit: String(PAGE_SIZE), ...(cursor && { continue: cursor }) };
    const page = await this.json<Page>(`${groupPath(resource)}/${resource.plural}`, query);
    // The items of a built-in list do not say what they are.
    const { apiVersion, kind } = resource;
    return { metadata: page.metadata, items: page.items.map((item) => ({ ...item, apiVersion, kind })) };
  }

  /** The events end when the API server ends them, or with a 410 if `resourceVersion` is too old to go on from. */
  async watch(resource: WatchedKind, resourceVersion: string): Promise<AsyncIterable<WatchEvent>> {
    const query = {
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(WATCH_SECONDS),
      resourceVersion,
    };
    return eventsIn(await this.get(`${groupPath(resource)}/${resource.plural}`, query));
  }

  /** Discovery needs no permission, whereas listing a resource that is not served may answer 403 instead of 404. */
  async serves(resource: WatchedKind): Promise<boolean> {
    try {
      const { resources } = await this.json<{ resources: { name: string }[] }>(groupPath(resource), {});
      return resources.some(({ name }) => name === resource.plural);
    } catch (error) {
      if (answered(error, 404)) return false;
      throw error;
    }
  }

  private async json<Answer>(path: string, query: Record<string, string>): Promise<Answer> {
    const answer = parsed(await text(await this.get(path, query)));
    if (answer) return answer as Answer;
    throw new CommandError(`${this.server} does not answer as a Kubernetes API server. Check the kubeconfig.`);
  }

  private async get(path: string, query: Record<string, string>): Promise<IncomingMessage> {
    const url = new URL(`${this.server}${path}?${new URLSearchParams(query).toString()}`);
    for (let retries = 0, renewed = false; ; retries++) {
      const { options, renew } = await this.connection.attempt(REQUEST);
      const mayRetry = retries < RETRIES;
      const response = await this.send(url, options).catch(({ message, code }: NodeJS.ErrnoException) => {
        if (code === 'ECONNRESET' && mayRetry) return undefined;
        const { proxy } = this.connection;
        const way = proxy ? ` through the proxy ${proxy}` : '';
        throw new CommandError(`Cannot reach the cluster at ${this.server}${way}: ${message || code}.`);
      });
      if (response?.statusCode === 200) return response;

      const seconds = response ? secondsToWait(response) : 1;
      const refusal = response && (await refusalIn(response));
      if (refusal?.code === 401 && renew && !renewed) {
        renew();
        renewed = true;
      } else if (refusal && (seconds === undefined || !mayRetry)) throw refusal;
      else await sleep(Math.min(seconds ?? 0, LONGEST_WAIT_S) * 1000, undefined, { signal: this.signal });
    }
  }

  private send(url: URL, options: https.RequestOptions): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const request = (url.protocol === 'http:' ? http : https).get(url, { ...options, signal: this.signal }, resolve);
      request.on('timeout', () => request.destroy(new Error('it has stopped answering')));
      request.on('error', reject);
    });
  }
}

/** Nothing for an answer that is final. */
function secondsToWait({ statusCode = 0, headers }: IncomingMessage): number | undefined {
  const asked = /^\d+$/.test(headers['retry-after'] ?? '') ? Number(headers['retry-after']) : undefined;
  if (statusCode === 429) return asked ?? 1;
  return statusCode >= 500 ? asked : undefined;
}

async function refusalIn(response: IncomingMessage): Promise<KubeError> {
  const status = parsed(await text(response)) as Status | undefined;
  return new KubeError({ code: response.statusCode ?? 0, message: status?.message });
}

async function* eventsIn(response: IncomingMessage): AsyncGenerator<WatchEvent> {
  let rest = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines.filter(Boolean)) {
      const event = JSON.parse(line) as WatchEvent | { type: 'ERROR'; object: Status };
      if (event.type === 'ERROR') throw new KubeError(event.object);
      yield event;
    }
  }
}

function groupPath({ apiVersion }: WatchedKind): string {
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
