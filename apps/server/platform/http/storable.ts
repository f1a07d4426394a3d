const MAX_DEPTH = 100;
// With the `u` flag, a surrogate matches only when it is not half of a pair.
const UNSTORABLE = /[\0\p{Surrogate}]/u;

interface Fault {
  readonly path: PropertyKey[];
  readonly message: string;
}

/** Finds what PostgreSQL would refuse in parsed JSON, or what is nested so deeply that reading it overflows a stack. */
export function unstorableField(value: unknown, depth = 0): Fault | undefined {
  if (typeof value === 'string') {
    return UNSTORABLE.test(value) ? { path: [], message: 'Has a NUL character or broken Unicode' } : undefined;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth === MAX_DEPTH) return { path: [], message: `Is nested more than ${MAX_DEPTH} levels deep` };
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const inKey = unstorableField(key);
    if (inKey) return inKey;
    const inChild = unstorableField(child, depth + 1);
    if (inChild) return { ...inChild, path: [key, ...inChild.path] };
  }
  return undefined;
}
