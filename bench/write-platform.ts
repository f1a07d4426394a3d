import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { toYaml } from './cluster.ts';
import { newTenantObjects, platformConfiguration, platformObjects } from './platform.ts';

const [folder] = new Command('npm run bench:platform --')
  .description("Write the tenants benchmark's cluster and configuration file, to try a server at that size.")
  .argument('<folder>')
  .parse().processedArgs as [string];

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'cluster.yaml'), toYaml(platformObjects()));
writeFileSync(join(folder, 'new-tenant.yaml'), toYaml(newTenantObjects()));
writeFileSync(join(folder, 'tierline.yaml'), platformConfiguration());
