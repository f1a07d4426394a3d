export * from './context.ts';
export * from './messages.ts';
export * from './paging.ts';
export * from './route.ts';
export { LocatedRefusal } from './validation.ts';
