import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.BaseSchema;

type Io = 'input' | 'output';
type Definitions = Record<string, JsonSchema>;

const COMPONENTS = '#/components/schemas/';

/**
 * Turns zod schemas into JSON Schema, with those that have an `id` as components. A schema with defaults has two
 * shapes, so where both are used and they differ, the one that is sent is named `<id>Input`.
 */
export class NamedSchemas {
  private readonly uses: Record<Io, Map<z.ZodType, JsonSchema>> = { input: new Map(), output: new Map() };

  /** The result is filled in by `components`. */
  input(schema: z.ZodType): JsonSchema {
    return this.use('input', schema);
  }

  output(schema: z.ZodType): JsonSchema {
    return this.use('output', schema);
  }

  components(): Definitions {
    const output = this.convert('output');
    const input = this.convert('input');
    const split = new Set<string>();
    const inputName = (id: string): string => (split.has(id) ? `${id}Input` : id);
    // A schema that refers to a split one differs too, so this goes on until nothing more splits.
    for (let before = -1; before < split.size;) {
      before = split.size;
      for (const [id, schema] of Object.entries(input.named)) {
        const twin = output.named[id];
        if (twin && !isDeepStrictEqual(relink(schema, inputName), relink(twin, String))) split.add(id);
      }
    }

    const components: Definitions = {};
    for (const [{ named, used }, nameOf] of [
      [output, String],
      [input, inputName],
    ] as const) {
      for (const [id, schema] of Object.entries(named)) components[nameOf(id)] = relink(schema, nameOf);
      for (const [target, schema] of used) Object.assign(target, relink(schema, nameOf));
    }
    return components;
  }

  private use(io: Io, schema: z.ZodType): JsonSchema {
    const target = this.uses[io].get(schema) ?? {};
    this.uses[io].set(schema, target);
    return target;
  }

  /** All at once, so that zod notices two schemas with one id. */
  private convert(io: Io): { named: Definitions; used: [JsonSchema, JsonSchema][] } {
    const uses = [...this.uses[io]];
    const { $defs = {}, properties = {} } = z.toJSONSchema(
      z.object(Object.fromEntries(uses.map(([schema], index) => [index, schema]))),
      {
        io,
        unrepresentable: 'any',
        override({
          zodSchema: {
            _zod: { def },
          },
          jsonSchema,
        }) {
          // Answers may gain fields, which a client must not take for a fault.
          if (def.type === 'object' && !def.catchall) delete jsonSchema.additionalProperties;
          if (jsonSchema.format) delete jsonSchema.pattern;
        },
      },
    );
    return { named: $defs, used: uses.map(([, target], index) => [target, properties[index] as JsonSchema]) };
  }
}

function relink(schema: JsonSchema, nameOf: (id: string) => string): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === '$ref' && typeof value === 'string' ? COMPONENTS + nameOf(value.slice(value.lastIndexOf('/') + 1)) : value,
  ) as JsonSchema;
}
