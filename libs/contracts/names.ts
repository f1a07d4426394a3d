import { z } from 'zod';

/** The name of a cluster, tenant, namespace or webhook: a DNS label, so it is safe in a path, a URL and Git. */
export const Name = z
  .string()
  .regex(
    /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/,
    'Use 1 to 63 lower-case letters, digits and hyphens, starting and ending with a letter or digit',
  );

/** Lower case only, so that `Admin` cannot pass for a second person. An e-mail address fits. */
export const UserName = z
  .string()
  .regex(
    /^[a-z0-9][-a-z0-9._@+']{0,127}$/,
    "Use 1 to 128 lower-case letters, digits and the signs - . _ @ + ', starting with a letter or digit",
  );

/** A group as the identity provider spells it. Keycloak's `/platform` is `platform`, and `/it/network` is `it/network`. */
export const GroupName = z
  .string()
  .overwrite((name) => name.replace(/^\/+/, ''))
  .min(1, 'Must not be empty')
  .max(256)
  .refine((name) => !/[\p{Cc}\p{Cs}\u2028\u2029]/u.test(name), 'Must be one line, with no control characters');

/**
 * The format also allows the year 0 and, with an offset, the year 10000. The database takes neither, so an event with
 * such a time would halt the projector for good.
 */
export const inRange = z.refine<string>((text) => {
  const year = new Date(text).getUTCFullYear();
  return Number.isNaN(year) || (year >= 1970 && year <= 9999);
}, 'Must be in the years 1970 to 9999, in UTC');

export const Timestamp = z.iso.datetime({ offset: true }).check(inRange);

/** One line of a user's own words, such as a title. */
export const Line = z
  .string()
  .trim()
  .min(1, 'Must not be empty')
  .max(200)
  .refine((text) => !/[\p{Cc}\u2028\u2029]/u.test(text), 'Must be one line, with no control characters');
