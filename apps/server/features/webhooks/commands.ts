import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewWebhook, Webhook } from '#contracts';
import { createWebhook, deleteWebhook, pingWebhook, Refusal, webhooks } from '#domain';
import { Blobs, EventStore } from '#event-store';
import { CommandOf } from '../../core/api/index.ts';
import { loadCluster } from '../../core/clusters/log.ts';
import { newSecret } from '../../core/identity/secrets.ts';
import { BLOBS } from '../../core/upcasters.ts';
import { Config } from '../../platform/index.ts';

export class CreateWebhook extends CommandOf<NewWebhook, Webhook> {}

@CommandHandler(CreateWebhook)
export class CreateWebhookHandler implements ICommandHandler<CreateWebhook> {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly config: Config,
  ) {}

  async execute({ context, name, url, ...rest }: CreateWebhook): Promise<Webhook> {
    const settings = { ...rest, origin: new URL(url).origin };
    if (settings.format === 'standard' && !this.config.webhookSecrets.has(settings.secretVariable)) {
      throw new Refusal(
        'invalid',
        'no-webhook-secret',
        `${settings.secretVariable} is not set in the server's environment, so nothing could be signed.`,
        'Set it to a long random value for every server process, and restart them.',
      );
    }
    for (const cluster of settings.clusters) await loadCluster(this.store, cluster);

    await this.store.execute(context, async (work) => {
      // The salt keeps a reader of the audit trail from testing guesses against the blob's name.
      const address = await this.blobs.put(BLOBS.webhookAddress, { url, salt: newSecret() });
      await work.decide(webhooks, name, (state) => createWebhook(state, name, { ...settings, address }));
    });
    return { name, ...settings };
  }
}

export class PingWebhook extends CommandOf<{ name: string }> {}

@CommandHandler(PingWebhook)
export class PingWebhookHandler implements ICommandHandler<PingWebhook> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: PingWebhook): Promise<void> {
    await this.store.decide(context, webhooks, name, (state) => pingWebhook(state, name));
  }
}

export class DeleteWebhook extends CommandOf<{ name: string }> {}

@CommandHandler(DeleteWebhook)
export class DeleteWebhookHandler implements ICommandHandler<DeleteWebhook> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: DeleteWebhook): Promise<void> {
    await this.store.decide(context, webhooks, name, (state) => deleteWebhook(state, name));
  }
}
