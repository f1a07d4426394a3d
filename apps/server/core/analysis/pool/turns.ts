/** Runs the work of each key one piece at a time, in order. Different keys do not wait for each other. */
export class Turns {
  private readonly lines = new Map<string, { last: Promise<unknown>; length: number }>();

  waiting(key: string): number {
    return this.lines.get(key)?.length ?? 0;
  }

  take<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const line = this.lines.get(key) ?? { last: Promise.resolve(), length: 0 };
    const result = line.last.then(work).finally(() => {
      if (--line.length === 0) this.lines.delete(key);
    });
    line.length++;
    line.last = result.catch(() => undefined);
    this.lines.set(key, line);
    return result;
  }
}
