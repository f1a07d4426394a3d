// What Slack and Teams would show of a message, after their references. Each throws what the service would refuse, and
// gives no line for text in which it would find markup or a mention.
import assert from 'node:assert/strict';

const decoded = (text: string) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

export function slackShows({ text, blocks = [] }: any) {
  if (!text) throw new Error('no_text');
  const objects = blocks.flatMap((block) => (block.type === 'section' ? block.text : block.elements));
  if (blocks.length > 50 || objects.some((it) => !it.text || it.text.length > 3000)) throw new Error('invalid_blocks');
  assert.doesNotMatch(text, /[<>@*_~`]/, 'The notification has markup');
  const shown = { lines: [] as string[], links: [] as string[] };
  for (const it of objects) {
    const link = it.type === 'mrkdwn' && /^<(https?:[^|<>]+)\|[\w ]+>$/.exec(it.text);
    const line = it.type === 'mrkdwn' ? /^\*([^<>@*_~`]+)\*$/.exec(it.text)?.[1] : /^[^<>]+$/.exec(it.text)?.[0];
    if (link) shown.links.push(decoded(link[1]));
    else if (line) shown.lines.push(decoded(line));
  }
  return shown;
}

export function teamsShows(message: any) {
  assert.ok(Buffer.byteLength(JSON.stringify(message)) < 28_000, 'The message is too large');
  assert.equal(message.type, 'message');
  const [{ contentType, content }] = message.attachments;
  assert.equal(contentType, 'application/vnd.microsoft.card.adaptive');
  assert.equal(content.type, 'AdaptiveCard');
  assert.equal(content.msteams?.entities, undefined, 'The card mentions someone');
  const runs = content.body.flatMap((block) => (block.type === 'RichTextBlock' ? block.inlines : []));
  return {
    lines: runs.flatMap(({ text }) => (/\{\{(DATE|TIME)\(/.test(text) ? [] : text.replaceAll('\u200b', ''))),
    links: content.actions.filter(({ type }) => type === 'Action.OpenUrl').map(({ url }) => url),
  };
}
