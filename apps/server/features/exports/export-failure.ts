import { plain } from '#wording';

const LONGEST_CAUSE = 1000;
/** Git quotes a proxy's address that it cannot use, password and all. */
const USER_AND_PASSWORD = /[^\s/'"@:]*:[^\s/'"]+@/g;

/** Something outside Tierline stands in an export's way. The message is recorded and shown, so it holds no secret. */
export class ExportFailure extends Error {
  constructor(cause: string, secrets: readonly string[] = []) {
    const hidden = secrets.reduce((text, secret) => text.replaceAll(secret, '[hidden]'), cause);
    const line = plain(hidden.replace(USER_AND_PASSWORD, '[hidden]@').replace(/\s+/g, ' ').trim());
    super(Array.from(line).slice(0, LONGEST_CAUSE).join(''));
  }
}
