import { Module } from '@nestjs/common';
import { IdentityModule } from '../../core/identity/identity.module.ts';
import { Demo } from './demo.ts';

@Module({ imports: [IdentityModule], providers: [Demo] })
export class DemoModule {}
