import type { Caveat } from '#analysis';
import { memo, PROTOCOLS, type Connection, type MatrixEndpoint, type NamespaceConnection } from '#engine';
import { csvRow, markdownHeader, markdownRow, portWords } from '#wording';
import { plain, styled } from '../terminal/text.ts';

export type MatrixRow = Connection | NamespaceConnection;

export interface MatrixListing {
  readonly endpoints: readonly MatrixEndpoint[];
  readonly rolledUp: boolean;
  readonly caveats?: readonly Caveat[];
  /** A matrix may be too large to hold, so it arrives and leaves a page at a time. */
  readonly pages: Iterable<readonly MatrixRow[]> | AsyncIterable<readonly MatrixRow[]>;
}

interface Format {
  readonly head: readonly string[];
  readonly row: (row: MatrixRow) => string;
  readonly separator?: string;
  readonly tail?: string;
}

/** Pieces of the output, each one or more whole lines. */
export async function* matrixLines(format: string, listing: MatrixListing): AsyncGenerator<string> {
  const { head, row, separator = '', tail } = formatOf(format, listing);
  yield* head;
  let held: string | undefined;
  for await (const page of listing.pages) {
    if (page.length === 0) continue;
    if (held !== undefined) yield held + separator;
    held = page.map(row).join(`${separator}\n`);
  }
  if (held !== undefined) yield held;
  if (tail) yield tail;
}

function formatOf(format: string, { endpoints, rolledUp, caveats }: MatrixListing): Format {
  const described = new WeakMap<Connection['ports'], string>();
  const ports = (row: MatrixRow): string => memo(described, row.ports, () => portWords(row));
  const pairs = (row: MatrixRow): string[] => ('pairs' in row ? [`${row.pairs}`] : []);
  const header = ['From', 'To', ...(rolledUp ? ['Pairs'] : []), 'Ports'];
  const cells = (row: MatrixRow): string[] => [row.from, row.to, ...pairs(row), ports(row)];

  switch (format) {
    case 'json': {
      const listed = endpoints.map((endpoint) => `    ${JSON.stringify(endpoint)}`).join(',\n');
      const head = ['{', '  "endpoints": [', listed, '  ],', '  "connections": ['];
      const tail = caveats ? `  ],\n  "caveats": ${JSON.stringify(caveats)}\n}` : '  ]\n}';
      return { head, row: (row) => `    ${JSON.stringify(row)}`, separator: ',', tail };
    }
    case 'csv': {
      const names = [...PROTOCOLS, ...PROTOCOLS.map((protocol) => `uncertain ${protocol}`)];
      const byProtocol = (set: Connection['ports'] = {}): string[] => PROTOCOLS.map((protocol) => set[protocol] ?? '');
      return {
        head: [csvRow([...header.slice(0, -1).map((name) => name.toLowerCase()), ...names])],
        row: (row) => csvRow([row.from, row.to, ...pairs(row), ...byProtocol(row.ports), ...byProtocol(row.uncertain)]),
      };
    }
    case 'markdown':
      return { head: markdownHeader(header), row: (row) => markdownRow(cells(row)) };
    case 'dot': {
      const style = (row: MatrixRow): string => (Object.keys(row.ports).length > 0 ? '' : ', style=dashed');
      return {
        head: ['digraph matrix {', '  rankdir=LR;', '  node [shape=box];'],
        row: (row) => `  ${dotString(row.from)} -> ${dotString(row.to)} [label=${dotString(ports(row))}${style(row)}];`,
        tail: '}',
      };
    }
    default: {
      const names = endpoints.map(({ id }) => (rolledUp ? id.split('/')[0]! : id));
      const width = names.reduce((widest, name) => Math.max(widest, name.length), rolledUp ? 9 : 18);
      const line = (row: readonly string[]): string =>
        row
          .map((cell, i) => plain(cell).padEnd(i < 2 ? width : 5))
          .join('  ')
          .trimEnd();
      return { head: [styled('bold', line(header).toUpperCase())], row: (row) => line(cells(row)) };
    }
  }
}

function dotString(text: string): string {
  return `"${plain(text).replace(/["\\]/g, '\\$&')}"`;
}
