import type { WebhookFormat } from '#domain';
import { plain } from '#wording';
import type { NoticeData } from './notices.ts';
import { wordsFor } from './words.ts';

/** In characters. Escaped, a line still fits Slack's 3,000 for a text, and a message Teams' 28 KB. */
const LONGEST_LINE = 500;
const OPEN = 'Open in Tierline';

interface StoredNotice<Type extends keyof NoticeData> {
  readonly type: Type;
  readonly timestamp: Date;
  readonly data: NoticeData[Type];
}

interface Message {
  readonly headline: string;
  readonly lines: readonly string[];
  readonly link?: string;
}

export function bodyOf<Type extends keyof NoticeData>(
  format: WebhookFormat,
  { type, timestamp, data }: StoredNotice<Type>,
  publicUrl?: string,
): object {
  if (format === 'standard') return { type, timestamp, data };
  const { headline, lines, page } = wordsFor(type, data);
  const hint = type === 'ping' && !publicUrl && 'Set TIERLINE_PUBLIC_URL on the server to give each a link.';
  return { slack, teams }[format]({
    headline,
    lines: [...lines, hint].flatMap((line) => (line && line.trim() ? shortened(line) : [])),
    link: publicUrl && new URL(publicUrl + page).href,
  });
}

function shortened(line: string): string {
  const characters = Array.from(plain(line.replace(/\s+/g, ' ')));
  return characters.length > LONGEST_LINE ? `${characters.slice(0, LONGEST_LINE - 1).join('')}…` : characters.join('');
}

/** Block Kit, for an incoming webhook. Slack finds no mention, link or emphasis in `plain_text`. */
function slack({ headline, lines, link }: Message): object {
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const markup = (text: string): object => ({ type: 'mrkdwn', text, verbatim: true });
  return {
    text: escaped(headline),
    unfurl_links: false,
    blocks: [
      { type: 'section', text: markup(`*${escaped(headline)}*`) },
      ...lines.map((line) => ({ type: 'section', text: { type: 'plain_text', text: escaped(line), emoji: false } })),
      ...(link ? [{ type: 'context', elements: [markup(`<${escaped(link)}|${OPEN}>`)] }] : []),
    ],
  };
}

/** An Adaptive Card, for a workflow. A `TextBlock` would read Markdown, and a `TextRun` does not. */
function teams({ headline, lines, link }: Message): object {
  const paragraph = (text: string, style?: object): object => ({
    type: 'RichTextBlock',
    // Even a run expands {{DATE(...)}} and {{TIME(...)}}, unless something invisible parts the braces.
    inlines: [{ type: 'TextRun', text: text.replace(/\{(?=\{)/g, '{\u200b'), ...style }],
  });
  const card = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: [paragraph(headline, { weight: 'Bolder', size: 'Medium' }), ...lines.map((line) => paragraph(line))],
    actions: link ? [{ type: 'Action.OpenUrl', title: OPEN, url: link }] : [],
    msteams: { width: 'Full' },
  };
  return {
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content: card }],
  };
}
