// Writes the types of the API for the CLI and the dashboard, from the OpenAPI document of the built server.
import 'reflect-metadata';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import openapiTypes, { astToString } from 'openapi-typescript';
import '../dist/apps/server/app.module.js';
import { openApiDocument } from '../dist/apps/server/core/api/openapi.js';
import { API_PREFIX } from '../dist/apps/server/core/api/route.js';
import { ROOT } from './project.mjs';

const document = JSON.parse(JSON.stringify(openApiDocument()));
// The clients have the prefix in their base address.
document.paths = Object.fromEntries(
  Object.entries(document.paths).map(([path, operations]) => [path.slice(API_PREFIX.length), operations]),
);

const folder = join(ROOT, 'libs/contracts/generated');
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'api.d.ts'), astToString(await openapiTypes(document, { defaultNonNullable: false })));
