import type { TemplateQuery, Templates } from '#contracts';
import { writePolicy } from '#manifests';
import { templatesFor } from '#generators';
import { defineReading } from '../../core/analysis/reading/define.ts';

export default defineReading(import.meta.url, ({ model, settings }, { namespace }: TemplateQuery): Templates => {
  const templates = templatesFor(
    { inventory: model.inventory, profile: model.profile, settings: settings.checks },
    namespace,
  );
  return { items: templates.map(({ policy, ...template }) => ({ ...template, yaml: writePolicy(policy) })) };
});
