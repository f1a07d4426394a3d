import { z } from 'zod';
import { Timestamp } from './names.ts';

// No other form is let through: Git would take some for an option (`-u...`) or for a program to run (`ext::...`).
const HOST = String.raw`(?:\w[\w.-]*|\[[\da-fA-F:.]+\])`;
const USER = String.raw`\w[\w.+-]*@`;
const REMOTE = new RegExp(
  [
    String.raw`^(?:https?|git)://${HOST}(?::\d+)?/[^\s\p{Cc}?#\\]+$`,
    String.raw`^ssh://(?:${USER})?${HOST}(?::\d+)?/(?!-)[^\s\p{Cc}]+$`,
    String.raw`^${USER}\w[\w.-]*:(?![-:])[^\s\p{Cc}]+$`,
    String.raw`^(?:file://)?/[^\p{Cc}]+$`,
  ].join('|'),
  'u',
);
const WITH_SECRET = /^(?:https?:\/\/[^/]*@|\w+:\/\/[^/]*:[^/]*@)/;
const HOSTED = /^(?:https?:|ssh:|[^/]+@)/;
const SAFE_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;

export const GitTarget = z
  .strictObject({
    url: z
      .string()
      .max(2000, { abort: true })
      .refine((url) => !WITH_SECRET.test(url), {
        error: 'Leave credentials out of the address, since settings are kept in the log. Use TIERLINE_GIT_CREDENTIALS',
        abort: true,
      })
      .refine(
        (url) => REMOTE.test(url) && (!url.includes('://') || URL.canParse(url)),
        'Give an https://, ssh:// or user@host:path address, or an absolute path',
      ),
    branch: z
      .string()
      .max(200)
      .regex(SAFE_PATH, 'Must be the name of a Git branch')
      .refine((name) => !/\.\.|\.lock(?:\/|$)|\.$|^HEAD$/.test(name), 'Must be the name of a Git branch')
      .default('main'),
    folder: z
      .string()
      .max(200)
      .refine((path) => path === '' || SAFE_PATH.test(path), 'Must be a relative path, such as clusters/prod')
      .default(''),
    pullRequests: z
      .enum(['github', 'gitlab'])
      .optional()
      .describe('For a protected branch: open a request there for each change, and do not push to the branch'),
  })
  .refine(({ url, pullRequests }) => !pullRequests || HOSTED.test(url), {
    error: 'Pull requests need an HTTPS or SSH address',
    path: ['pullRequests'],
  })
  .meta({ id: 'GitTarget' });

const PullRequest = z
  .object({ number: z.number().int(), url: z.string(), state: z.enum(['open', 'closed']) })
  .meta({ id: 'PullRequest', description: 'A pull or merge request whose content is not on the branch yet' });
export type PullRequest = z.infer<typeof PullRequest>;

export const ChangeExport = z
  .object({
    state: z.enum(['pending', 'awaiting-merge', 'exported', 'export-failing']),
    commit: z.string().optional().describe('The commit that brought it to the branch'),
    request: PullRequest.optional().describe('Its own, or that of an earlier change which it waits for'),
    cause: z.string().optional().describe('Why the export is failing'),
  })
  .meta({ id: 'ChangeExport', description: 'A tenant is told neither the request nor the details of a cause' });
export type ChangeExport = z.infer<typeof ChangeExport>;

export const HeldBack = z
  .array(z.string())
  .describe('Merged policies that the export leaves out, because their namespace does not exist');

const HandEdit = z
  .object({
    path: z.string().describe("Within the cluster's folder"),
    kind: z
      .enum(['changed', 'removed', 'added'])
      .describe('The next export undoes `changed` and `removed`. An `added` file is left alone'),
  })
  .meta({ id: 'HandEdit' });
export type HandEdit = z.infer<typeof HandEdit>;

export const GitStatus = z
  .object({
    state: z.enum(['off', 'up-to-date', 'pending', 'awaiting-merge', 'export-failing']),
    target: GitTarget.optional(),
    exported: z
      .object({ revision: z.number().int(), commit: z.string(), at: Timestamp })
      .optional()
      .describe('The last revision on the branch. Revisions that change no policy are not exported'),
    waiting: z.number().int().describe('How many revisions are still to be exported'),
    request: PullRequest.optional(),
    failure: z.object({ cause: z.string(), since: Timestamp }).optional(),
    createdBeside: z
      .array(z.string())
      .readonly()
      .optional()
      .describe(
        'The last export had to create the branch, in a repository with these others (at most 20). Check its name',
      ),
    handEdits: z.array(HandEdit).describe('At most 100'),
    handEditCount: z.number().int(),
    heldBack: HeldBack,
  })
  .meta({ id: 'GitStatus' });
export type GitStatus = z.infer<typeof GitStatus>;
