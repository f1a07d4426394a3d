export interface Credential {
  readonly token: string;
  /** The user and the token, as HTTP's Basic scheme sends them. */
  readonly basic: string;
}

export interface CredentialEntry {
  readonly origin: string;
  readonly folder: string;
  readonly credential: Credential;
}

/** `refuse` is told what is wrong, in words that follow the name of the source and repeat none of it. */
export function readCredentials(text: string, refuse: (fault: string) => void): CredentialEntry[] {
  const words = text.replace(/^\s*#.*$/gm, '').match(/\S+/g) ?? [];
  return words.flatMap((word, index) => {
    const entry = parse(word);
    if (!entry) refuse(`must list entries like https://USER:TOKEN@HOST/PATH, and entry ${index + 1} is not one`);
    return entry ?? [];
  });
}

function parse(word: string): CredentialEntry | undefined {
  try {
    const { protocol, origin, pathname, username, password } = new URL(word);
    const [user, token] = [decodeURIComponent(username), decodeURIComponent(password)];
    if (!/^https?:$/.test(protocol) || !/^[ -~]+$/.test(token)) return undefined;
    const basic = Buffer.from(`${user}:${token}`).toString('base64');
    return { origin, folder: asFolder(pathname), credential: { token, basic } };
  } catch {
    // Not passed on, because the error of a URL repeats it.
    return undefined;
  }
}

export function asFolder(path: string): string {
  return path.replace(/(?:\.git)?\/*$/, '/');
}
