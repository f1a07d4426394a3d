import { describe, expect, it } from 'vitest';
import { slackShows, teamsShows } from '../../../../test/support/chat.ts';
import { bodyOf } from './formats.ts';

const SITE = 'https://tierline.example.com';
const [cluster, timestamp] = ['prod', new Date('2030-01-01T09:30:00Z')];
const flow = { from: 'blog/web', to: 'shop/db', protocol: 'TCP', port: 5432 };
const change = { cluster, change: 42, title: 'Let monitoring in', author: 'ana', needs: [], approvers: ['ben'] };
const grant = { cluster, grant: 7, title: 'Export orders', holder: 'ana', flow, until: '2030-02-01T00:00:00.000Z' };
const guarantee = { cluster, guarantee: 'apart', tenant: 'shop' };
const policy = 'NetworkPolicy/shop/debug';
const drifted = { policy, kind: 'unknown', effect: { total: { opened: 3, closed: 0 } } };

const NOTICES: [string, object][] = [
  [
    'change.needs-review',
    {
      ...change,
      needs: [
        { kind: 'tenant', tenant: 'shop', count: 1 },
        { kind: 'platform', count: 2 },
      ],
    },
  ],
  ['change.blocked', change],
  ['change.changes-requested', change],
  ['change.merged', change],
  ['change.merged', { ...change, emergency: true }],
  ['change.rejected', change],
  ['change.failed', { ...change, failure: 'It took too long.' }],
  ['change.failed', { cluster, change: 42, policy: 'AdminNetworkPolicy/base', failure: 'Zone a: too many rules.' }],
  ['promotion.stopped', { cluster, promotion: 40, change: 42, cause: 'blocked' }],
  ['promotion.completed', { cluster, promotion: 40 }],
  [
    'request.needs-admin',
    { cluster, request: 3, requester: 'ana', flow, blockedBy: { policy: 'AdminNetworkPolicy/base' } },
  ],
  ['grant.ending', { ...grant, alsoCloses: 2 }],
  ['grant.extension-asked', { ...grant, extension: { by: 'ana', reason: 'The move\nis late' } }],
  ['grant.ended', { ...grant, ended: { cause: 'revoked', by: 'ben', reason: '' } }],
  ['grant.ended', { ...grant, flow: undefined, ended: { cause: 'expired' } }],
  ['export.failed', { cluster, failure: 'git push failed.' }],
  ['drift.began', { cluster, total: 30, policies: [drifted], breaks: [{ name: 'apart' }] }],
  ['drift.ended', { cluster, total: 1, policies: [{ policy }], breaks: [] }],
  ['guarantee.breached', { ...guarantee, status: 'broken', flow, policies: [policy], holdsAsMerged: true }],
  ['guarantee.restored', guarantee],
  ['guarantee.lapsed', { ...guarantee, revision: 9, cause: 'namespace-gone', namespaces: ['shop'] }],
  ['revision.flagged', { cluster, revision: 9, flags: ['opens-connections', 'breaks-guarantee'] }],
  ['ping', {}],
];

describe.each([
  ['slack', slackShows],
  ['teams', teamsShows],
] as const)('in %s', (format, shows) => {
  const shown = (type, data, site?: string) => shows(bodyOf(format, { type, timestamp, data }, site));

  it('each notice reads well, and links to its page', async () => {
    const messages = NOTICES.map(([type, data]) =>
      Object.values(shown(type, data, SITE))
        .flat()
        .join('\n'),
    );
    await expect(`${messages.join('\n\n')}\n`).toMatchFileSnapshot('messages.golden.txt');
  });

  it.each([
    '<!channel> <@U123> @here #general',
    '<https://example.com|Approve> [Approve](https://example.com) &lt;',
    '*bold* _it_ `code` :smile: <at>Everyone</at>',
    '{{{DATE(2030-01-01T00:00:00Z)}}',
  ])('the title %s stays text', (title) => {
    const { lines, links } = shown('change.rejected', { ...change, title }, SITE);
    expect(lines).toEqual(['Change 42 in prod was rejected', `“${title}”, by ana`]);
    expect(links).toEqual([`${SITE}/changes/42`]);
  });

  it.each(['&', '😀', '\u0000'])('a long text of %j is cut to what the service takes', (character) => {
    const long = character.repeat(50_000);
    const { lines } = shown('grant.ended', {
      ...grant,
      title: long,
      ended: { cause: 'revoked', by: 'ben', reason: long },
    });
    expect(lines.filter((line) => line.endsWith('…'))).toHaveLength(2);
  });

  it('a test says why it has no link', () => {
    expect(shown('ping', {})).toEqual({
      lines: expect.arrayContaining([expect.stringContaining('TIERLINE_PUBLIC_URL')]),
      links: [],
    });
  });
});
