import { Injectable } from '@nestjs/common';
import { Config, Lifecycle } from '../index.ts';

/** Where people reach this server. Never taken from a request, whose sender chooses its Host header. */
@Injectable()
export class PublicAddress {
  constructor(
    private readonly config: Config,
    private readonly lifecycle: Lifecycle,
  ) {}

  of(path: string): string {
    return (this.config.publicUrl ?? this.lifecycle.url) + path;
  }
}
