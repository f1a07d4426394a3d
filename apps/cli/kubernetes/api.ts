import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { KubeConfig } from '@kubernetes/client-node';
import type { WatchedKind } from '#manifests';
import { CommandError } from '../terminal/failure.ts';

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
const REMEDIES: Readonly<Record<number, string>> = {
  401: ' Log in to the cluster again.',
  403: ' It needs the rights of the ClusterRole in deploy/agent.yaml.',
};

/** The API server said no. */
export class KubeError extends CommandError {
  readonly code: number;

  constructor({ code, message }: Status) {
    super(`The cluster answered ${code}${message ? `: ${message}` : ''}.${REMEDIES[code] ?? ''}`);
    this.code = code;
  }
}

export function answered(error: unknown, code: number): boolean {
  return error instanceof KubeError && error.code === code;
}

/** Reads plain JSON. The library's typed clients rename fields (`from` becomes `_from`) and drop unknown ones. */
export class KubeApi {
  readonly server: string;

  constructor(
    private readonly config: KubeConfig,
    private readonly signal: AbortSignal,
  ) {
    this.server = (config.getCurrentCluster()?.server ?? '').replace(/\/+$/, '');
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
    const headers = { accept: 'application/json', 'user-agent': 'tierline' };
    const options: https.RequestOptions = { headers, signal: this.signal, timeout: SILENCE_MS };
    await this.config.applyToHTTPSOptions(options);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = (url.protocol === 'http:' ? http : https).get(url, options, resolve);
      request.on('timeout', () => request.destroy(new Error('it has stopped answering')));
      request.on('error', ({ message, code }: NodeJS.ErrnoException) =>
        reject(new CommandError(`Cannot reach the cluster at ${this.server}: ${message || code}.`)),
      );
    });
    const { statusCode: code = 0 } = response;
    if (code === 200) return response;
    throw new KubeError({ code, message: (parsed(await text(response)) as Status | undefined)?.message });
  }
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
