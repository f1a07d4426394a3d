import type { MessagePort } from 'node:worker_threads';
import { Refusal } from '#domain';
import { InputError } from '#manifests';
import type { RevisionRef } from '../../revisions/revisions.ts';
import type { Task } from '../task.ts';
import { ModelCache } from './model-cache.ts';
import { type Compiled, Models, type ThreadCache } from './models.ts';
import type { Ask, Assignment, Outcome, Phase, SupplyReply, SupplyRequest } from './protocol.ts';

const cache: ThreadCache = new ModelCache();

/** Tells the scheduler which part of a task's time went into its first model. Any further ones are its own cost. */
class AnnouncedModels extends Models {
  private asked = false;

  constructor(private readonly port: MessagePort) {
    super(cache, askThrough(port));
  }

  override async at(ref: RevisionRef): Promise<Compiled> {
    if (this.asked) return super.at(ref);
    this.asked = true;
    this.port.postMessage('loading' satisfies Phase);
    return super.at(ref).finally(() => this.port.postMessage('working' satisfies Phase));
  }
}

export default async function perform({ module, input, cacheBytes, port }: Assignment): Promise<Outcome> {
  cache.allowance = cacheBytes;
  try {
    const { default: task } = (await import(module)) as { default: Task<unknown, unknown> };
    port.postMessage('working' satisfies Phase);
    return { value: await task.run(input, new AnnouncedModels(port)) };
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
