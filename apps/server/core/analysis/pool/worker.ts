import type { MessagePort } from 'node:worker_threads';
import { Refusal } from '#domain';
import { InputError } from '#manifests';
import type { Task } from '../task.ts';
import { ModelCache, Models } from './models.ts';
import type { Ask, Assignment, Outcome, SupplyReply, SupplyRequest } from './protocol.ts';

const cache = new ModelCache();

export default async function perform({ module, input, port }: Assignment): Promise<Outcome> {
  // The time limit runs from here, and not while the task waits behind others.
  port.postMessage('started');
  try {
    const { default: task } = (await import(module)) as { default: Task<unknown, unknown> };
    return { value: await task.run(input, new Models(cache, askThrough(port))) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: [error.kind, error.code, error.message, error.remedy] };
    if (error instanceof InputError) return { problems: error.problems };
    throw error;
  } finally {
    port.close();
  }
}

function askThrough(port: MessagePort): Ask {
  const waiting: ((reply: SupplyReply) => void)[] = [];
  port.on('message', (reply: SupplyReply) => waiting[reply.id]?.(reply));
  return (name, ...args) =>
    new Promise((resolve, reject) => {
      const id = waiting.length;
      waiting.push((reply) => ('value' in reply ? resolve(reply.value as never) : reject(new Error('Not supplied'))));
      port.postMessage({ id, name, args } satisfies SupplyRequest);
    });
}
