export { blockNamed } from './ask.ts';
export { isDenied, planAccess, type Plan } from './plan.ts';
export { templatesFor } from './templates.ts';
