/** Says why the policies cannot be written, and what to do. */
export class CannotIsolate extends Error {
  constructor(
    readonly problem: string,
    readonly remedy: string,
  ) {
    super(`${problem} ${remedy}`);
  }
}
