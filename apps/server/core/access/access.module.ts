import { Module } from '@nestjs/common';
import { IdentityModule } from '../identity/identity.module.ts';
import { Gate } from './gate.ts';
import { RateLimits } from './rate-limits.ts';

@Module({ imports: [IdentityModule], providers: [Gate, RateLimits], exports: [Gate] })
export class AccessModule {}
