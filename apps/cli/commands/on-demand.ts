// What a command needs is loaded only when it runs, so that all the others start quickly.
import type { Client } from '../client/index.ts';

type Action = (...args: never[]) => Promise<void>;

/** An action that calls a function of another module as Commander would: the arguments, then the options. */
export function onDemand<Module extends Record<Name, Action>, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load())[name](...(args as never[]));
}

export async function connect(): Promise<Client> {
  return (await import('../client/index.ts')).connect();
}
