import { defineConfig } from 'vitest/config';
import project from '../../vitest.config.ts';

export default defineConfig({ ssr: project.ssr, test: { include: ['test/stored-data/record*.ts'] } });
