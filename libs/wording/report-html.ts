// One file that needs no other, runs no script, and prints on landscape pages.
import { counted, plain } from './text.ts';
import type { AttributedRule, NamespaceReport, ReportedConnection, ReportSection } from './report.ts';
import { attributionWords, NO_RULE, omissionsOf, openedByWords, originTable, readingNotes } from './report.ts';
import { reasonWords, reportedPorts, reportSections, ruleWords, scopeWords, sinceWords } from './report.ts';

const STYLE = `
@page { size: landscape; margin: 12mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif } }
body { font: 9.5pt/1.35 system-ui, sans-serif; color: #151515; background: #fff; margin: 0 }
@media screen { body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem } }
h1 { font-size: 17pt; margin: 0 }
h2 { font-size: 12pt; margin: 1.6em 0 0.4em; break-after: avoid }
p { margin: 0.4em 0 }
table { border-collapse: collapse; width: 100% }
.connections { table-layout: fixed }
.connections th:nth-child(-n + 2) { width: 14% }
.connections th:nth-child(3) { width: 12% }
th, td { text-align: left; vertical-align: top; padding: 0.3em 0.8em 0.3em 0; overflow-wrap: anywhere }
th { border-bottom: 1.5px solid #151515 }
td { border-bottom: 1px solid #ccc }
tr { break-inside: avoid }
small { display: block; color: #555 }
.warning { border: 1.5px solid #151515; border-left-width: 6px; padding: 0.3em 0.8em; margin: 1em 0 }
`;

/** Markup that is ours. Any other text is escaped where it is put in. */
class Markup {
  constructor(readonly source: string) {}
}

type Content = string | Markup | readonly Content[];

function markup(parts: TemplateStringsArray, ...contents: readonly Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(sourceOf)));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content !== 'string') return content.map(sourceOf).join('');
  return plain(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function reportHtml(report: NamespaceReport): string {
  const title = `Network report: ${report.namespace}`;
  const origins = originTable(report);
  const omissions = omissionsOf(report);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
<h1>${title}</h1>
<p>${scopeWords(report)} ${omissions.length === 0 ? `It lists ${counted(report.total, 'pair')}, and is not cut.` : ''}</p>
${warning('This is not the whole answer', omissions)}
${warning('The cluster may behave differently', report.caveats?.map(({ message }) => message) ?? [])}
${reportSections(report).map((it) => section(it, report.at !== undefined))}
${origins.rows.length > 0 ? markup`<h2>Changes and updates named above</h2>${table('origins', origins.header, origins.rows)}` : ''}
<h2>How to read this</h2>
${readingNotes(report).map((note) => markup`<p>${note}</p>`)}
</html>
`.source;
}

function warning(title: string, lines: readonly string[]): Content {
  if (lines.length === 0) return '';
  return markup`<div class="warning"><p><strong>${title}</strong></p>${lines.map((it) => markup`<p>${it}</p>`)}</div>`;
}

function section({ title, connections, none }: ReportSection, isDated: boolean): Markup {
  const header = ['From', 'To', 'Ports', 'Egress rule', 'Ingress rule', ...(isDated ? ['Open since'] : [])];
  const row = (it: ReportedConnection): Content[] => [
    end(it.from),
    end(it.to),
    noted(reportedPorts(it), reasonWords(it)),
    side(it.egress),
    side(it.ingress),
    ...(isDated ? [noted(sinceWords(it), openedByWords(it))] : []),
  ];
  const body = connections.length > 0 ? table('connections', header, connections.map(row)) : markup`<p>${none}</p>`;
  return markup`<h2>${title}</h2>\n${body}\n`;
}

/** A long name breaks after its namespace. */
function end(id: string): Content {
  return id.split(/(?<=\/)/).map((part) => markup`${part}<wbr>`);
}

function side(rules: readonly AttributedRule[]): Content {
  if (rules.length === 0) return markup`<small>${NO_RULE}</small>`;
  return rules.map((rule) => markup`<div>${noted(ruleWords(rule), attributionWords(rule))}</div>`);
}

function noted(text: string, note: string): Content {
  return note ? markup`${text}<small>${note}</small>` : text;
}

function table(name: string, header: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  return markup`<table class="${name}">
<thead><tr>${header.map((it) => markup`<th>${it}</th>`)}</tr></thead>
<tbody>
${rows.map((cells) => markup`<tr>${cells.map((it) => markup`<td>${it}</td>`)}</tr>\n`)}</tbody>
</table>`;
}
