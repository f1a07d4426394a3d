import { expect, it } from 'vitest';
import { ExportFailure } from './export-failure.ts';

it.each([
  ["Unsupported proxy syntax in 'http://me:hunter2@proxy:x'", "Unsupported proxy syntax in 'http://[hidden]@proxy:x'"],
  ["Invalid proxy URL 'me:hun@ter2@proxy:x'", "Invalid proxy URL '[hidden]@proxy:x'"],
  ['git@example.com: Permission denied', 'git@example.com: Permission denied'],
  ['ssh://git@example.com:22/policies.git is gone', 'ssh://git@example.com:22/policies.git is gone'],
])('records "%s" as "%s"', (cause, recorded) => {
  expect(new ExportFailure(cause).message).toBe(recorded);
});
