import type { AdminPolicy, Policy } from '../policy.ts';

export interface ConversionNote {
  readonly policy: string;
  readonly message: string;
}

export interface ConversionRefusal extends ConversionNote {
  readonly remedy: string;
}

export interface Conversion {
  /** Every admin policy, in the wanted form. Of no use while there is a refusal. */
  readonly policies: readonly AdminPolicy[];
  /**
   * The input, under the names that the conversion had to give. A tie is followed by its policies' names, so this is
   * what the result must be compared with.
   */
  readonly renamed: readonly Policy[];
  /** What had to be written differently in order to mean the same. */
  readonly notes: readonly ConversionNote[];
  /** What the wanted form cannot express. */
  readonly refusals: readonly ConversionRefusal[];
}

/** What one direction of the conversion makes of some policies, and the id of the policy that each came from. */
export interface Draft {
  readonly converted: { readonly source: string; readonly policy: AdminPolicy }[];
  readonly notes: ConversionNote[];
  readonly refusals: ConversionRefusal[];
}

/** `name`, or else the first free name that has a suffix added. It is then taken. */
export function takeName(taken: Set<string>, name: string, suffix: string): string {
  let candidate = name;
  for (let n = 1; taken.has(candidate); n++) {
    const ending = n === 1 ? `-${suffix}` : `-${suffix}-${n}`;
    candidate = name.slice(0, 253 - ending.length).replace(/[.-]+$/, '') + ending;
  }
  taken.add(candidate);
  return candidate;
}
