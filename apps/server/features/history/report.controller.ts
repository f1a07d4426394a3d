import { Controller, Query, type StreamableFile } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { NamespaceReport, ReportQuery } from '#contracts';
import { reportCsv, reportHtml } from '#wording';
import { AskedBy, type Asker } from '../../core/analysis/revision-queries.ts';
import { Route } from '../../core/api/index.ts';
import { download } from './download.ts';
import { ReportOnNamespace } from './report.ts';

const CSV = 'text/csv';
const HTML = 'text/html';
const REPORT = { allow: 'read', tag: 'History', query: ReportQuery } as const;

@Controller()
export class ReportController {
  constructor(private readonly queries: QueryBus) {}

  @Route('GET /clusters/:cluster/report', {
    ...REPORT,
    summary: "List a namespace's connections, each with its rules, their approvers and its date",
    returns: NamespaceReport,
  })
  getReport(@AskedBy() asker: Asker, @Query() query: ReportQuery): Promise<NamespaceReport> {
    return this.queries.execute(new ReportOnNamespace({ asker, query }));
  }

  @Route('GET /clusters/:cluster/report/csv', { ...REPORT, summary: 'Export that report as CSV', produces: CSV })
  async exportReportCsv(@AskedBy() asker: Asker, @Query() query: ReportQuery): Promise<StreamableFile> {
    const report = await this.getReport(asker, query);
    return download(`${fileName(report)}.csv`, CSV, reportCsv(report));
  }

  @Route('GET /clusters/:cluster/report/html', {
    ...REPORT,
    summary: 'Export that report as one printable HTML file',
    produces: HTML,
  })
  async exportReportHtml(@AskedBy() asker: Asker, @Query() query: ReportQuery): Promise<StreamableFile> {
    const report = await this.getReport(asker, query);
    return download(`${fileName(report)}.html`, HTML, reportHtml(report));
  }
}

function fileName({ cluster, namespace, at }: NamespaceReport): string {
  return `${cluster}-${namespace}-${at.slice(0, 10)}`;
}
