import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { apiBreaks, commandBreaks } from './breaks.ts';

// A released version's floor is never recorded again: if this fails, put back what was taken away.
const versions = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

const floorOf = (version, name) =>
  JSON.parse(gunzipSync(readFileSync(join(import.meta.dirname, version, `${name}.json.gz`))).toString());

async function printedBy(script) {
  const options = { cwd: join(import.meta.dirname, '../..'), maxBuffer: Infinity };
  return JSON.parse((await promisify(execFile)(process.execPath, [script], options)).stdout);
}

describe.each(versions)('all that %s offered', (version) => {
  it('is in the API', async () => {
    expect([...apiBreaks(floorOf(version, 'openapi'), await printedBy('scripts/openapi.mjs'))]).toEqual([]);
  });

  it('is in the CLI', async () => {
    const current = await printedBy('test/interface/print-commands.mjs');
    expect([...commandBreaks(floorOf(version, 'commands'), current)]).toEqual([]);
  });
});

describe('the comparison of APIs', () => {
  function breaksAfter(edit) {
    const edited = floorOf('0.1.0', 'openapi');
    edit({ ...edited.components.schemas, paths: edited.paths, list: edited.paths['/api/v1/clusters'].get });
    return [...apiBreaks(floorOf('0.1.0', 'openapi'), edited)].join('\n');
  }

  it.each<[string, (api: any) => unknown]>([
    ['GET /api/v1/clusters is gone', ({ paths }) => delete paths['/api/v1/clusters'].get],
    ['is closed to', ({ list }) => list['x-access'].roles.pop()],
    ['no longer answers 200', ({ list }) => delete list.responses[200]],
    ['query.limit is gone', ({ list }) => (list.parameters = [])],
    ['query.x is newly required', ({ list }) => list.parameters.push({ in: 'query', name: 'x', required: true })],
    ['query.limit has another default', ({ list }) => list.parameters.forEach((it) => (it.schema.default = 7))],
    ['200.title is gone', ({ Change }) => delete Change.properties.title],
    ['200.title became optional', ({ Change }) => (Change.required = [])],
    ['200.title may now be null', ({ Change }) => (Change.properties.title.type = ['string', 'null'])],
    ['200.items[].status lost evaluating', ({ ChangeStatus }) => ChangeStatus.enum.shift()],
    ['body.description is gone', ({ NewChange }) => delete NewChange.properties.description],
    ['body.files is newly required', ({ NewChange }) => NewChange.required.push('files')],
    ['body.title has a stricter maxLength', ({ NewChange }) => NewChange.properties.title.maxLength--],
    [
      'body.user has a stricter pattern',
      ({ NewToken: { properties } }) => (properties.user.pattern = properties.user.pattern.replace('@', '')),
    ],
    ['body.title can no longer be string', ({ NewChange }) => (NewChange.properties.title.type = 'integer')],
    ['body.kind lost difference', ({ AgentReport }) => AgentReport.oneOf.pop()],
  ])('finds that %s', (found, edit) => expect(breaksAfter(edit)).toContain(found));

  it('lets additions pass', () => {
    const found = breaksAfter(({ paths, list, Change, ChangeStatus, NewChange, AgentReport }) => {
      paths['/api/v1/more'] = { get: list };
      list.parameters.push({ in: 'query', name: 'more', schema: {} });
      Change.properties.more = NewChange.properties.more = { type: 'string' };
      Change.required.push('more');
      ChangeStatus.enum.push('more');
      NewChange.required = [];
      NewChange.properties.title.maxLength++;
      AgentReport.oneOf.unshift({ type: 'object', required: ['more'] });
    });
    expect(found).toBe('');
  });
});

describe('the comparison of commands', () => {
  function breaksAfter(edit) {
    const edited = floorOf('0.1.0', 'commands');
    edit(edited['tierline matrix'], edited);
    return [...commandBreaks(floorOf('0.1.0', 'commands'), edited)];
  }

  it.each<[string, (matrix: any, all: any) => unknown]>([
    ['change approve is gone', (_, all) => delete all['tierline change approve']],
    ['change approve argument 1 is gone', (_, all) => delete all['tierline change approve']['argument 1']],
    ['matrix -o is gone', (matrix) => delete matrix['-o']],
    ['matrix --by lost namespace', (matrix) => matrix['--by'].choices.pop()],
    ['matrix --by has another default', (matrix) => (matrix['--by'].default = 'namespace')],
    ['matrix --by now takes no value', (matrix) => (matrix['--by'].takes = 'no value')],
    ['matrix --by is newly required', (matrix) => (matrix['--by'].required = true)],
    ['matrix --by newly conflicts with --pod-cidr', (matrix) => matrix['--by'].conflicts.push('podCidr')],
    ['matrix argument 1 is newly required', (matrix) => (matrix['argument 1'] = { required: true })],
  ])('finds that %s', (found, edit) => expect(breaksAfter(edit)).toEqual([`tierline ${found}`]));

  it('lets additions pass', () => {
    const found = breaksAfter((matrix, all) => {
      all['tierline more'] = { 'argument 1': { required: true } };
      matrix['--more'] = matrix['argument 1'] = { required: false };
      matrix['--by'].choices.push('more');
      matrix['--by'].conflicts.push('more');
    });
    expect(found).toEqual([]);
  });
});
