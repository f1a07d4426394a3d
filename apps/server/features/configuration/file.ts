import { ConfigurationFile } from '#contracts';
import { Refusal } from '#domain';
import { type CheckedDocument, type FieldPath, InputError, readChecked } from '#manifests';
import { LocatedRefusal } from '../../core/api/index.ts';
import { unstorableField } from '../../platform/http/storable.ts';

const SEE = 'See "The configuration file" in docs/configuration.md.';
const UNTOUCHED = 'Correct it and try again. Nothing was changed.';

type ClusterSection = 'gates' | 'approvalRules' | 'tenantRules' | 'tenants' | 'guarantees';

/** An entry of a section, with where it stands in the file. */
export interface Stated<Section extends ClusterSection> {
  readonly path: FieldPath;
  readonly entry: Omit<NonNullable<ConfigurationFile[Section]>[number], 'clusters'>;
}

/** A configuration file that is valid in itself. What the deciders then refuse, it points to by line. */
export class StatedFile {
  readonly value: ConfigurationFile;
  private readonly placeOf: CheckedDocument<unknown>['placeOf'];

  constructor(source: { readonly name: string; readonly content: string }) {
    try {
      ({ value: this.value, placeOf: this.placeOf } = readChecked(source, ConfigurationFile, SEE));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new LocatedRefusal(invalid(), [...error.problems]);
    }
    // YAML's escapes can spell what the request's own text could not hold.
    const fault = unstorableField(this.value);
    if (!fault) return;
    const problem = { ...this.placeOf(fault.path as FieldPath), message: `${fault.message}.`, remedy: 'Remove that.' };
    throw new LocatedRefusal(invalid(), [problem]);
  }

  /** A section's entries for one cluster. Nothing if the file lacks the section. */
  entriesFor<Section extends ClusterSection>(section: Section, cluster: string): Stated<Section>[] | undefined {
    const entries: readonly NonNullable<ConfigurationFile[Section]>[number][] | undefined = this.value[section];
    return entries?.flatMap(({ clusters, ...entry }, i) =>
      (clusters?.includes(cluster) ?? true) ? { path: [section, i], entry } : [],
    );
  }

  /** Everyone whom a tenant names. */
  members(): string[] {
    return [...new Set(this.value.tenants?.flatMap(({ members = [] }) => members))];
  }

  /** Takes a step for what stands at `path`. */
  async at<Result>(path: FieldPath, step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof Refusal) || error instanceof LocatedRefusal) throw error;
      const { kind, code, message, remedy } = error;
      // The request's address is right, so "not found" would mislead.
      const refusal = new Refusal(
        kind === 'not-found' ? 'conflict' : kind,
        code,
        'The file cannot be applied.',
        UNTOUCHED,
      );
      throw new LocatedRefusal(refusal, [{ ...this.placeOf(path), message, remedy }]);
    }
  }
}

function invalid(): Refusal {
  return new Refusal('invalid', 'invalid-configuration', 'The configuration file is not valid.', UNTOUCHED);
}
