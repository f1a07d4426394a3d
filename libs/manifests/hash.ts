import { stringify } from 'safe-stable-stringify';

/** JSON with sorted keys and no white space, so that equal values give equal text. */
export function canonicalJson(value: object): string {
  return stringify(value);
}

/** SHA-256 of the canonical JSON, in hex. As in any JSON, a Map or a Set counts as `{}`: spread it first. */
export function hashOf(value: object): string {
  // The dashboard bundles the port sets, which name this function. It never calls it, but could not load an import.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha256').update(canonicalJson(value)).digest('hex');
}
