import { Body, Controller, Query } from '@nestjs/common';
import { z } from 'zod';
import {
  Explanation,
  ExplanationQuery,
  ExposureList,
  ExposureQuery,
  GridQuery,
  HeatMap,
  MatrixFilter,
  MatrixPage,
  MatrixQuery,
  type Page,
  PairCount,
  PeerPage,
  PeerQuery,
  PairGrid,
  PairGridQuery,
  Trace,
  TraceBatch,
  TraceQuery,
  Traces,
} from '#contracts';
import { readCursor, Route, writeCursor } from '../../core/api/index.ts';
import { AskedBy, type Asker, Pin, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import countTask from './count.task.ts';
import explanationTask from './explanation.task.ts';
import exposureTask from './exposure.task.ts';
import heatMapTask from './heat-map.task.ts';
import matrixTask from './matrix.task.ts';
import pairsTask from './pairs.task.ts';
import peersTask from './peers.task.ts';
import tracesTask from './traces.task.ts';
import { Tracer } from './tracer.ts';

const Position = z.int32().min(0);
const MatrixCursor = z.tuple([Pin, z.object({ section: Position, skip: Position })]);

@Controller()
export class ConnectionsController {
  constructor(
    private readonly revisionQueries: RevisionQueries,
    private readonly tracer: Tracer,
  ) {}

  @Route('GET /clusters/:cluster/trace', {
    summary: 'Follow a flow through the tiers',
    allow: 'read',
    query: TraceQuery,
    returns: Trace,
  })
  traceFlow(@AskedBy() asker: Asker, @Query() query: TraceQuery): Promise<Trace> {
    return this.tracer.trace(asker, query);
  }

  @Route('POST /clusters/:cluster/traces', {
    summary: 'Follow many flows, at one revision',
    allow: 'read',
    body: TraceBatch,
    returns: Traces,
  })
  traceFlows(@AskedBy() asker: Asker, @Body() batch: TraceBatch): Promise<Traces> {
    return this.revisionQueries.ask('light', tracesTask, asker, batch);
  }

  @Route('GET /clusters/:cluster/matrix', {
    summary: 'List the allowed connections',
    allow: 'read',
    query: MatrixQuery,
    returns: MatrixPage,
  })
  async listConnections(@AskedBy() asker: Asker, @Query() query: MatrixQuery): Promise<MatrixPage> {
    const [earlier, start] = readCursor(query, MatrixCursor) ?? [];
    const pin = await this.revisionQueries.pin(asker.cluster, query, earlier);
    const { next, ...page } = await this.revisionQueries.ask('light', matrixTask, asker, { ...query, start }, pin);
    return { revision: pin.revision, ...page, nextCursor: next && writeCursor([pin, next]) };
  }

  @Route('GET /clusters/:cluster/matrix/peers', {
    summary: 'List the namespaces that reach an endpoint, or that it reaches',
    allow: 'read',
    query: PeerQuery,
    returns: PeerPage,
  })
  listPeers(@AskedBy() asker: Asker, @Query() query: PeerQuery): Promise<Page<PeerPage['items'][number]>> {
    return this.revisionQueries.list('light', peersTask, asker, query);
  }

  @Route('GET /clusters/:cluster/matrix/count', {
    summary: 'Count the pairs of workloads with a port open',
    allow: 'read',
    query: MatrixFilter,
    returns: PairCount,
  })
  countPairs(@AskedBy() asker: Asker, @Query() filter: MatrixFilter): Promise<PairCount> {
    return this.revisionQueries.ask('heavy', countTask, asker, filter);
  }

  @Route('GET /clusters/:cluster/matrix/heat-map', {
    summary: 'Show a window of the matrix, namespace by namespace',
    allow: 'read',
    query: GridQuery,
    returns: HeatMap,
  })
  getHeatMap(@AskedBy() asker: Asker, @Query() query: GridQuery): Promise<HeatMap> {
    return this.revisionQueries.ask('light', heatMapTask, asker, query);
  }

  @Route('GET /clusters/:cluster/matrix/pairs', {
    summary: 'Open one cell of the heat map',
    allow: 'read',
    query: PairGridQuery,
    returns: PairGrid,
  })
  getPairGrid(@AskedBy() asker: Asker, @Query() query: PairGridQuery): Promise<PairGrid> {
    return this.revisionQueries.ask('light', pairsTask, asker, query);
  }

  @Route('GET /clusters/:cluster/exposure', {
    summary: 'List what the outside can reach, and by which way',
    allow: 'read',
    query: ExposureQuery,
    returns: ExposureList,
  })
  listExposure(@AskedBy() asker: Asker, @Query() query: ExposureQuery): Promise<ExposureList> {
    return this.revisionQueries.ask('heavy', exposureTask, asker, query);
  }

  @Route('GET /clusters/:cluster/explanation', {
    summary: "Show an endpoint's policies, connections and exposure",
    allow: 'read',
    query: ExplanationQuery,
    returns: Explanation,
  })
  explainEndpoint(@AskedBy() asker: Asker, @Query() query: ExplanationQuery): Promise<Explanation> {
    return this.revisionQueries.ask('heavy', explanationTask, asker, query);
  }
}
