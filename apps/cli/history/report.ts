import { report as reportOn } from '#analysis';
import { type NamespaceReport, omissionsOf, reportCsv, type ReportDirection, reportHtml } from '#wording';
import { connect } from '../client/index.ts';
import type { SourceOptions } from '../input/options.ts';
import { readState, warnOfCaveats } from '../input/state.ts';
import { reportLines } from '../render/report.ts';
import { CommandError } from '../terminal/failure.ts';
import { print, warn } from '../terminal/output.ts';
import { onlyCluster } from './only-cluster.ts';

export interface ReportOptions extends SourceOptions {
  readonly namespace: string;
  readonly at?: string;
  readonly direction?: ReportDirection;
  readonly search?: string;
  readonly limit: number;
  readonly searchSeconds?: number;
}

export async function runReport(options: ReportOptions): Promise<void> {
  const { output, file, context } = options;
  const report = await (file || context ? ofFiles(options) : ofCluster(options));
  if (output !== 'text') {
    warnOfCaveats(report.caveats);
    for (const omission of omissionsOf(report)) warn(omission);
  }
  if (output === 'csv') process.stdout.write(reportCsv(report));
  else if (output === 'html') process.stdout.write(reportHtml(report));
  else print(output, report, reportLines);
}

async function ofFiles(options: ReportOptions): Promise<NamespaceReport> {
  if ((options.at ?? options.revision) !== undefined)
    throw new CommandError('--at and --revision need --cluster: files have no history.');
  return reportOn(await readState(options), options);
}

async function ofCluster(options: ReportOptions): Promise<NamespaceReport> {
  const { namespace, at, revision, direction, search, limit, searchSeconds } = options;
  const path = { cluster: options.cluster ?? (await onlyCluster()) };
  const query = { namespace, at, revision, direction, search, limit, searchSeconds };
  return (await connect()).get('/clusters/{cluster}/report', { path, query });
}
