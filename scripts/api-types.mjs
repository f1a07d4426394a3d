// Writes the types of the dashboard's API client, from the OpenAPI document of the built server.
import 'reflect-metadata';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import openapiTypes, { astToString } from 'openapi-typescript';
import '../dist/apps/server/app.module.js';
import { openApiDocument } from '../dist/apps/server/core/api/openapi.js';
import { API_PREFIX } from '../dist/apps/server/core/api/route.js';
import { ROOT } from './project.mjs';

const document = JSON.parse(JSON.stringify(openApiDocument()));
// The client has the prefix in its base address.
document.paths = Object.fromEntries(
  Object.entries(document.paths).map(([path, operations]) => [path.slice(API_PREFIX.length), operations]),
);

const folder = join(ROOT, 'apps/web/generated');
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'api.ts'), astToString(await openapiTypes(document, { defaultNonNullable: false })));
