import { StorageError } from '../errors.ts';

/** What psql tries in each mode, in order. `no-verify` is the `pg` driver's own name for `require`. */
const ATTEMPTS: Readonly<Record<string, readonly string[]>> = {
  disable: ['disable'],
  allow: ['disable', 'require'],
  prefer: ['require', 'disable'],
  require: ['require'],
  'no-verify': ['prefer'],
  'verify-ca': ['verify-ca'],
  'verify-full': ['verify-full'],
};

/** Any of these asks for TLS. With no mode beside it, the certificate is verified in full. */
const TLS_PARAMETERS = ['sslrootcert', 'sslcert', 'sslkey', 'sslnegotiation'];

/**
 * The URLs to try, so that `sslmode` means what it does to psql. The driver knows libpq's levels of verification, but
 * never makes a second attempt. It reads the files for each connection, so renewed certificates need no restart.
 */
export function urlsToTry(url: string): string[] {
  const given = new URL(url).searchParams;
  if (given.has('ssl') && !given.has('sslmode')) return [url];
  const implied = TLS_PARAMETERS.some((name) => given.has(name)) ? 'verify-full' : process.env.PGSSLMODE || 'prefer';
  const mode = given.get('sslmode') || implied;
  if (!Object.hasOwn(ATTEMPTS, mode)) {
    throw new StorageError(
      'The sslmode of DATABASE_URL must be disable, allow, prefer, require, verify-ca or verify-full.',
    );
  }
  const roots = given.get('sslrootcert');
  return ATTEMPTS[mode]!.map((attempt) => {
    // Anyone can get a certificate from a public CA, so with those roots only the name proves anything.
    const needsName = roots === 'system' ? attempt !== 'disable' : attempt === 'verify-ca' && !roots;
    // Of two parameters with one name, the driver takes the last.
    const added = `uselibpqcompat=true&sslmode=${needsName ? 'verify-full' : attempt}`;
    return `${url}${url.includes('?') ? '&' : '?'}${added}${roots === 'system' ? '&sslrootcert=' : ''}`;
  });
}
