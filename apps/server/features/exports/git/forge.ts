import { z } from 'zod';
import type { GitTarget, PullRequest } from '#domain';
import { describeError } from '#event-store';
import type { GitSettings } from '../../../platform/index.ts';
import { ExportFailure } from '../export-failure.ts';
import { credentialFor, secretsOf } from './credentials.ts';
import { rateLimitEnd } from './rate-limit.ts';

const TIMEOUT_MS = 30_000;
/** These hosts serve SSH on port 443, and nothing else. */
const WEB_HOSTS = new Map([
  ['ssh.github.com', 'github.com'],
  ['altssh.gitlab.com', 'gitlab.com'],
]);

/** Until when each token at each service has reached its rate limit. Clusters that share a token share its limit. */
const limitedUntil = new Map<string, number>();

export interface NewRequest {
  readonly head: string;
  readonly base: string;
  readonly title: string;
  readonly body: string;
}

/** A request that was merged counts as closed: whether its content arrived is for the branch to say. */
export interface Forge {
  /** Newest first. */
  find(head: string, base: string): Promise<PullRequest[]>;
  open(request: NewRequest): Promise<PullRequest>;
  close(number: number): Promise<PullRequest>;
}

interface Project {
  readonly origin: string;
  /** Such as `team/policies`. */
  readonly path: string;
}

type Call = <Answer>(method: string, url: string, answer: z.ZodType<Answer>, body?: object) => Promise<Answer>;

/** The API's address follows from the repository's. It is no setting, so a token goes only to its own service. */
export async function forgeOf({ url, pullRequests }: GitTarget, settings: GitSettings): Promise<Forge> {
  const project = projectOf(url);
  const address = `${project.origin}/${project.path}`;
  const credential = await credentialFor(settings, address);
  if (!credential) {
    throw new ExportFailure(`Opening a request needs a token for ${address}. Add one to TIERLINE_GIT_CREDENTIALS.`);
  }

  const account = `${project.origin} ${credential.token}`;
  // With no time in it, so that one long wait is one failure in the log and one notice.
  const limited = `The token has reached its rate limit at ${project.origin}. The export goes on when that ends.`;
  const call: Call = async (method, endpoint, answer, body) => {
    if (Date.now() < (limitedUntil.get(account) ?? 0)) throw new ExportFailure(limited);
    const fail = (cause: string): never => {
      throw new ExportFailure(`${method} ${endpoint.split('?')[0]} ${cause}`, secretsOf(credential));
    };
    const { response, text } = await send(method, endpoint, credential.token, body).catch((error: Error) =>
      fail(`failed: ${describeError(error.cause ?? error)}`),
    );
    const until = rateLimitEnd(response, text);
    if (until !== undefined) {
      limitedUntil.set(account, until);
      throw new ExportFailure(limited);
    }
    if (!response.ok) {
      const isJson = response.headers.get('content-type')?.includes('json');
      fail(`answered ${response.status}: ${isJson ? text : response.statusText}`);
    }
    try {
      return answer.parse(JSON.parse(text));
    } catch {
      return fail(`did not answer as ${pullRequests} does.`);
    }
  };
  return (pullRequests === 'github' ? gitHub : gitLab)(project, call);
}

async function send(
  method: string,
  url: string,
  token: string,
  body?: object,
): Promise<{ response: Response; text: string }> {
  const response = await fetch(url, {
    method,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json',
      'content-type': 'application/json',
      'user-agent': 'tierline',
    },
    body: JSON.stringify(body),
  });
  return { response, text: await response.text() };
}

export function projectOf(url: string): Project {
  const { protocol, origin, hostname, pathname } = new URL(url.replace(/^([^/@]+@[^/:]+):/, 'ssh://$1/'));
  const host = hostname.toLowerCase();
  return {
    origin: protocol === 'ssh:' ? `https://${WEB_HOSTS.get(host) ?? host}` : origin,
    path: pathname.replace(/^\/+|(?:\.git)?\/*$/g, ''),
  };
}

/** The same for every usual way to write one repository's address. */
export function repositoryOf(url: string): string {
  if (/^(?:\/|file:\/\/|git:\/\/)/.test(url)) return url.replace(/^file:\/\/|(?:\.git)?\/*$/g, '');
  const { origin, path } = projectOf(url);
  return `${origin}/${path}`;
}

const Link = z.url({ protocol: /^https?$/ }).max(2000);

/** GitHub's own clouds have a host for the API. An Enterprise Server has a path. */
export function gitHubApi(origin: string): string {
  const isCloud = /^https:\/\/(?:github\.com|[^.]+\.ghe\.com)$/.test(origin);
  return isCloud ? origin.replace('//', '//api.') : `${origin}/api/v3`;
}

function gitHub({ origin, path }: Project, call: Call): Forge {
  const pulls = `${gitHubApi(origin)}/repos/${path}/pulls`;
  const Pull = z
    .object({ number: z.int32(), html_url: Link, state: z.enum(['open', 'closed']) })
    .transform(({ number, html_url: url, state }) => ({ number, url, state }));
  return {
    find(head, base) {
      // Without the owner GitHub ignores the filter, and lists every request.
      const query = new URLSearchParams({ head: `${path.split('/')[0]}:${head}`, base, state: 'all' });
      return call('GET', `${pulls}?${query.toString()}`, z.array(Pull));
    },
    open: (request) => call('POST', pulls, Pull, request),
    close: (number) => call('PATCH', `${pulls}/${number}`, Pull, { state: 'closed' }),
  };
}

function gitLab({ origin, path }: Project, call: Call): Forge {
  const requests = `${origin}/api/v4/projects/${encodeURIComponent(path)}/merge_requests`;
  const Request = z
    .object({ iid: z.int32(), web_url: Link, state: z.enum(['opened', 'locked', 'closed', 'merged']) })
    .transform(({ iid, web_url: url, state }): PullRequest => {
      // A request is locked for the moment in which it is being merged.
      return { number: iid, url, state: state === 'opened' || state === 'locked' ? 'open' : 'closed' };
    });
  return {
    find(head, base) {
      const query = new URLSearchParams({ source_branch: head, target_branch: base });
      return call('GET', `${requests}?${query.toString()}`, z.array(Request));
    },
    open: ({ head, base, title, body }) =>
      call('POST', requests, Request, {
        source_branch: head,
        target_branch: base,
        title,
        description: body,
        remove_source_branch: true,
      }),
    close: (number) => call('PUT', `${requests}/${number}`, Request, { state_event: 'close' }),
  };
}
