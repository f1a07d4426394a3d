export * from './context.ts';
export * from './paging.ts';
export * from './route.ts';
