export * from './api-error.ts';
export * from './client.ts';
export * from './credentials.ts';
export type * from './operations.ts';
