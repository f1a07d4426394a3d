import { applyDecorators, HttpCode, RequestMapping, RequestMethod } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { z } from 'zod';
import type { Rule } from '../access/rules.ts';

export const API_PREFIX = '/api/v1';
export const FILE_TYPE = 'application/octet-stream';
export const MIB = 1024 * 1024;

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface RouteSpec {
  readonly summary: string;
  readonly allow: Rule;
  /**
   * It names no cluster, change, request or grant in its path, and keeps its answer to `clustersOf` the caller by itself.
   * Any other such route is closed to a role that is held for some clusters only.
   */
  readonly keepsToOwnClusters?: true;
  /** Its group in the OpenAPI document; by default, the controller's name. */
  readonly tag?: string;
  /** Only for the path parameters that are not plain text. */
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  /** The body is a file of any type, and the handler gets its bytes. */
  readonly takesFile?: true;
  /** In bytes; 1 MiB by default. */
  readonly bodyLimit?: number;
  /** Fields that it does not name are never sent. */
  readonly returns?: z.ZodType;
  /** The media type of an answer that is not JSON. */
  readonly produces?: string;
  /** 200 by default, or 204 with nothing to return. */
  readonly status?: number;
  /** The handler waits for the read tables itself. A second wait would be for other callers' commands. */
  readonly waitsItself?: boolean;
  /** How long the answer waits for the read tables, where that may take longer than for other commands. */
  readonly patienceMs?: number;
}

/** For a route that takes all of a cluster. 150,000 pods with Helm's and Istio's labels are 112 MiB without policies. */
export const WHOLE_CLUSTER = { bodyLimit: 256 * MIB, patienceMs: 120_000 } satisfies Partial<RouteSpec>;

export interface DeclaredRoute extends RouteSpec {
  readonly method: Method;
  readonly path: string;
  readonly status: number;
  readonly operationId: string;
  readonly tag: string;
}

const DECLARED = new Map<string, DeclaredRoute>();

export function declaredRoutes(): DeclaredRoute[] {
  return [...DECLARED.values()];
}

declare module 'fastify' {
  interface FastifyContextConfig {
    spec?: RouteSpec;
  }
}

/** Declares a route under /api/v1, with its access rule and its contract. The method's name is the operation id. */
export function Route(endpoint: `${Method} /${string}`, spec: RouteSpec): MethodDecorator {
  const [method, path] = endpoint.split(' ') as [Method, string];
  const status = spec.status ?? (spec.returns || spec.produces ? 200 : 204);
  const declare: MethodDecorator = (controller, name) => {
    const operationId = String(name);
    if (DECLARED.has(operationId))
      throw new Error(`Two routes have the operation id ${operationId}. Rename one method.`);
    const tag = spec.tag ?? controller.constructor.name.replace(/Controller$/, '');
    DECLARED.set(operationId, { ...spec, method, path, status, operationId, tag });
  };
  return applyDecorators(
    RequestMapping({ method: RequestMethod[method], path: API_PREFIX + path }),
    HttpCode(status),
    RouteConfig({ spec }),
    declare,
  );
}
