// The browser may refuse storage, or have no room left. The dashboard then works without saving anything.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`tierline:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Forgets the key when given no value. False if the browser refused. */
export function remember(key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) localStorage.removeItem(`tierline:${key}`);
    else localStorage.setItem(`tierline:${key}`, value);
    return true;
  } catch {
    return false;
  }
}
