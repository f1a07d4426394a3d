import { Body, Controller, Query } from '@nestjs/common';
import { z } from 'zod';
import {
  Explanation,
  ExplanationQuery,
  FlowQuery,
  GridQuery,
  HeatMap,
  MatrixFilter,
  MatrixPage,
  MatrixQuery,
  PairCount,
  PairGrid,
  PairGridQuery,
  Trace,
  TraceBatch,
  Traces,
} from '#contracts';
import { Revisions } from '../clusters/revisions.ts';
import { readCursor, Route, writeCursor } from '../../platform/http/index.ts';
import { Asking } from './reading/asking.ts';
import { type Asker, Readings } from './reading/readings.ts';
import countTask from './tasks/count.task.ts';
import explanationTask from './tasks/explanation.task.ts';
import heatMapTask from './tasks/heat-map.task.ts';
import matrixTask from './tasks/matrix.task.ts';
import pairsTask from './tasks/pairs.task.ts';
import tracesTask from './tasks/traces.task.ts';
import { Tracer } from './tracer.ts';

const Position = z.int32().min(0);
const MatrixCursor = z.tuple([z.int32().min(1), z.object({ section: Position, skip: Position })]);

@Controller()
export class ConnectionsController {
  constructor(
    private readonly readings: Readings,
    private readonly revisions: Revisions,
    private readonly tracer: Tracer,
  ) {}

  @Route('GET /clusters/:cluster/trace', {
    summary: 'Follow a flow through the tiers',
    allow: 'read',
    query: FlowQuery,
    returns: Trace,
  })
  traceFlow(@Asking() asker: Asker, @Query() query: FlowQuery): Promise<Trace> {
    return this.tracer.trace(asker, query);
  }

  @Route('POST /clusters/:cluster/traces', {
    summary: 'Follow many flows, at one revision',
    allow: 'read',
    body: TraceBatch,
    returns: Traces,
  })
  traceFlows(@Asking() asker: Asker, @Body() batch: TraceBatch): Promise<Traces> {
    return this.readings.ask('light', tracesTask, asker, batch);
  }

  @Route('GET /clusters/:cluster/matrix', {
    summary: 'List the allowed connections',
    allow: 'read',
    query: MatrixQuery,
    returns: MatrixPage,
  })
  async listConnections(@Asking() asker: Asker, @Query() query: MatrixQuery): Promise<MatrixPage> {
    const [wanted = query.revision, start] = readCursor(query, MatrixCursor) ?? [];
    const { revision } = await this.revisions.resolve(asker.cluster, wanted);
    const { items, next } = await this.readings.ask('light', matrixTask, asker, { ...query, revision, start });
    return { revision, items, nextCursor: next && writeCursor([revision, next]) };
  }

  @Route('GET /clusters/:cluster/matrix/count', {
    summary: 'Count the pairs of workloads with a port open',
    allow: 'read',
    query: MatrixFilter,
    returns: PairCount,
  })
  countPairs(@Asking() asker: Asker, @Query() filter: MatrixFilter): Promise<PairCount> {
    return this.readings.ask('heavy', countTask, asker, filter);
  }

  @Route('GET /clusters/:cluster/matrix/heat-map', {
    summary: 'Show a window of the matrix, namespace by namespace',
    allow: 'read',
    query: GridQuery,
    returns: HeatMap,
  })
  getHeatMap(@Asking() asker: Asker, @Query() query: GridQuery): Promise<HeatMap> {
    return this.readings.ask('light', heatMapTask, asker, query);
  }

  @Route('GET /clusters/:cluster/matrix/pairs', {
    summary: 'Open one cell of the heat map',
    allow: 'read',
    query: PairGridQuery,
    returns: PairGrid,
  })
  getPairGrid(@Asking() asker: Asker, @Query() query: PairGridQuery): Promise<PairGrid> {
    return this.readings.ask('light', pairsTask, asker, query);
  }

  @Route('GET /clusters/:cluster/explanation', {
    summary: "Show an endpoint's policies, connections and exposure",
    allow: 'read',
    query: ExplanationQuery,
    returns: Explanation,
  })
  explainEndpoint(@Asking() asker: Asker, @Query() query: ExplanationQuery): Promise<Explanation> {
    return this.readings.ask('heavy', explanationTask, asker, query);
  }
}
