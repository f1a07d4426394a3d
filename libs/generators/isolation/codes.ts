// An admin policy cannot say "another value than mine". So each tenant gets a code, and each bit of the codes a policy,
// which shuts those with the bit off from those without it. All codes have as many bits, so none lies within another:
// of any two tenants, each has a bit that the other lacks.

/** The bits that are set, in ascending order. */
export type Code = readonly number[];

/** By the value of the label. */
export type Codes = ReadonlyMap<string, Code>;

/**
 * It is also how many of those policies a new tenant edits. It must never change, or every code would. With four, 11
 * policies serve 330 tenants and 14 serve 1,001, while a handful of tenants need only 5.
 */
const BITS_IN_A_CODE = 4;

/** Keeps every sound code, and gives each other value the first that is free. One that an edit has spoilt is not sound. */
export function assignCodes(values: readonly string[], earlier: Codes): Codes {
  const codes = new Map<string, Code>();
  const taken = new Set<string>();
  const give = (value: string, code: Code): void => {
    codes.set(value, code);
    taken.add(code.join());
  };
  for (const value of values) {
    const code = earlier.get(value);
    if (code?.length === BITS_IN_A_CODE && !taken.has(code.join())) give(value, code);
  }
  const candidates = codesBelow(Infinity, BITS_IN_A_CODE);
  for (const value of values) {
    while (!codes.has(value)) {
      const code = candidates.next().value!;
      if (!taken.has(code.join())) give(value, code);
    }
  }
  return codes;
}

/** By their highest bit, so that a further policy is needed only once all codes without it are taken. */
function* codesBelow(limit: number, length: number): Generator<Code, undefined> {
  if (length === 0) yield [];
  for (let highest = length - 1; length > 0 && highest < limit; highest++) {
    for (const rest of codesBelow(highest, length - 1)) yield [...rest, highest];
  }
}
