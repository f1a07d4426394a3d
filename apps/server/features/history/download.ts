import { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';

export function download(name: string, type: string, content: string | AsyncIterable<string>): StreamableFile {
  const headers = { type: `${type}; charset=utf-8`, disposition: `attachment; filename="${name}"` };
  return new StreamableFile(Readable.from(content, { objectMode: false }), headers);
}
