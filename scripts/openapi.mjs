// Prints the OpenAPI document of the built server, without starting it.
import 'reflect-metadata';
import '../dist/apps/server/app.module.js';
import { openApiDocument } from '../dist/apps/server/core/api/openapi.js';

console.log(JSON.stringify(openApiDocument(), null, 2));
