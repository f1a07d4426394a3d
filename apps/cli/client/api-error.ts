import type { InputProblem, Problem } from '#contracts';
import { CommandError } from '../terminal/failure.ts';

/** The server said no. */
export class ApiError extends CommandError {
  constructor(readonly problem: Problem) {
    const { code, detail, problems = [], remedy } = problem;
    super([`${code}: ${detail}`, ...problems.map(describe), remedy].join('\n'));
  }
}

export async function failureOf(response: Response): Promise<CommandError> {
  if (response.headers.get('content-type')?.startsWith('application/problem+json')) {
    return new ApiError((await response.json()) as Problem);
  }
  await response.body?.cancel();
  return new CommandError(
    `${new URL(response.url).origin} answered with status ${response.status}, and not as Tierline does. Check the server's address, and any proxy before it.`,
  );
}

function describe({ file, line, field, message, remedy }: InputProblem): string {
  const place = file && line ? `${file}:${line}` : file;
  return `  ${[place, field, message].filter(Boolean).join(': ')}${remedy ? ` ${remedy}` : ''}`;
}
