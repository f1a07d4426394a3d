import { z } from 'zod';
import type { Caveated } from '#analysis';
import type * as Engine from '#engine';
import { caveats } from './caveats.ts';
import { RevisionNumber } from './change-requests.ts';
import { Connection, Ports } from './connections.ts';
import { mirrorOf } from './mirror.ts';
import { PageQuery } from './paging.ts';
import { AtRevision, AtRevisionOrLive } from './revisions.ts';
import { DecidingTier, Direction, EndpointName, PortNumber, Protocol, Tier, Verdict } from './trace.ts';

const MAX_LISTED = 50_000;

export const Search = z.string().trim().max(400).optional().describe('Only names that contain this');

const Names = z
  .preprocess((names) => (typeof names === 'string' ? names.split(',') : names), z.array(EndpointName).max(200))
  .optional()
  .describe('Namespaces, endpoints, `(nodes)` or `(outside)`. Repeat it, or separate them with commas');

const onePort = { port: PortNumber.optional().describe('Only this port'), protocol: Protocol.default('TCP') };

export const MatrixFilter = z.object({
  ...AtRevisionOrLive.shape,
  from: Names,
  to: Names,
  touching: Names,
  ...onePort,
});
export type MatrixFilter = z.infer<typeof MatrixFilter>;

export const MatrixQuery = MatrixFilter.extend({
  by: z.enum(['workload', 'namespace']).default('workload'),
  cursor: PageQuery.shape.cursor,
  limit: z.coerce.number().int().min(1).max(10_000).default(100),
});
export type MatrixQuery = z.infer<typeof MatrixQuery>;

export const PeerQuery = PageQuery.extend({
  ...AtRevisionOrLive.shape,
  endpoint: EndpointName,
  direction: Direction.default('ingress'),
  search: Search,
});
export type PeerQuery = z.infer<typeof PeerQuery>;

export const PeerPage = z
  .object({
    items: z
      .array(Connection.extend({ pairs: z.number().int() }))
      .describe('The outside, its own namespace and the nodes first'),
    nextCursor: z.string().optional(),
    total: z.object({ namespaces: z.number().int(), workloads: z.number().int() }).describe('Whatever the search'),
    caveats,
  })
  .meta({ id: 'PeerPage' });
export type PeerPage = z.infer<typeof PeerPage>;

export const MatrixPage = z
  .object({
    revision: z.number().int(),
    items: z.array(Connection.extend({ pairs: z.number().int().optional().describe('When rolled up to namespaces') })),
    nextCursor: z.string().optional(),
    caveats,
  })
  .meta({ id: 'MatrixPage' });
export type MatrixPage = z.infer<typeof MatrixPage>;

export const PairCount = z
  .object({ pairs: z.number().int().describe('Ordered pairs of distinct workloads with any port open'), caveats })
  .meta({ id: 'PairCount' });
export type PairCount = z.infer<typeof PairCount>;

const Offset = z.coerce.number().int().min(0).max(10_000_000).default(0);

export const GridQuery = z.object({
  ...AtRevisionOrLive.shape,
  ...onePort,
  fromSearch: Search,
  toSearch: Search,
  fromOffset: Offset,
  toOffset: Offset,
  size: z.coerce.number().int().min(1).max(100).default(40).describe('Of the window, each way'),
});
export type GridQuery = z.infer<typeof GridQuery>;

const Axis = z
  .object({
    names: z.array(z.string()).describe('Those in the window'),
    offset: z.number().int(),
    total: z.number().int().describe('All that match the search'),
  })
  .meta({ id: 'Axis' });

const window = { revision: z.number().int(), from: Axis, to: Axis, caveats };
const CELLS =
  "`cells[i][j]` is from `from.names[i]` to `to.names[j]`. Null where there is no pair, or none of the caller's";

const HeatCell = mirrorOf<Engine.HeatCell>()(
  z
    .object({
      verdict: z.enum(['all', 'some', 'none', 'uncertain']).describe('Of its pairs, how many have a port open'),
      tier: DecidingTier.describe('The one that decides most of the open pairs, or of all if none is open'),
      pairs: z.number().int().optional().describe('Like the other counts, absent for the outside'),
      allowed: z.number().int().optional(),
      uncertain: z.number().int().optional(),
    })
    .meta({ id: 'HeatCell' }),
);

export const HeatMap = z
  .object({ ...window, cells: z.array(z.array(HeatCell.nullable())).describe(CELLS) })
  .meta({ id: 'HeatMap', description: 'Namespace by namespace. `(nodes)` and `(outside)` come last' });
export type HeatMap = z.infer<typeof HeatMap>;

const Group = z.string().min(1).max(63).describe('A namespace, `(nodes)` or `(outside)`');
export const PairGridQuery = GridQuery.extend({ from: Group, to: Group });
export type PairGridQuery = z.infer<typeof PairGridQuery>;

const PairCell = mirrorOf<Engine.PairCell>()(
  z
    .object({ verdict: Verdict, tier: DecidingTier, ports: Ports, uncertain: Ports.optional() })
    .meta({ id: 'PairCell' }),
);

export const PairGrid = z
  .object({ ...window, cells: z.array(z.array(PairCell.nullable())).describe(CELLS) })
  .meta({ id: 'PairGrid', description: 'One cell of the heat map, endpoint by endpoint, denied pairs included' });
export type PairGrid = z.infer<typeof PairGrid>;

export const ExplanationQuery = z.object({
  ...AtRevisionOrLive.shape,
  endpoint: EndpointName,
  limit: z.coerce.number().int().min(0).max(MAX_LISTED).default(100).describe('Of connections, each way'),
});
export type ExplanationQuery = z.infer<typeof ExplanationQuery>;

const Touch = z
  .object({
    policy: z.string(),
    tier: Tier,
    priority: z.number().int().optional(),
    subject: z.array(Direction).readonly().describe('The directions in which the endpoint is among its subjects'),
    isolates: z.array(Direction).readonly(),
    peerIn: z.array(z.string()).readonly().describe('The rules that have the endpoint among their peers'),
    notInstalled: z.string().optional(),
  })
  .meta({ id: 'Touch', description: 'How one policy bears on an endpoint' });

export const Exposure = z
  .object({
    from: z.enum(['cluster', 'namespaces', 'internet', 'private-network']),
    namespaces: z.array(z.string()).readonly().optional(),
    namespaceSelector: z
      .string()
      .optional()
      .describe('The labels that a namespace needs, if it is yet to be made or its own are hidden'),
    podSelector: z.string().optional().describe('The labels that a new pod needs'),
    unproved: z.literal(true).optional().describe('The search ran out of steps, so every port is uncertain'),
    addresses: z.string().optional(),
    ports: Ports,
    uncertain: Ports.optional(),
  })
  .meta({ id: 'Exposure', description: 'Who else could reach a workload: new pods, or the outside' });

export const Explanation = mirrorOf<Caveated<Engine.Explanation>>()(
  z
    .object({
      endpoint: z.string(),
      pods: z.array(z.string()).readonly(),
      policies: z.array(Touch).readonly().describe('In tier order'),
      reachedBy: z.array(Connection).readonly(),
      reaches: z.array(Connection).readonly(),
      total: z.object({ reachedBy: z.number().int(), reaches: z.number().int() }),
      exposure: z.array(Exposure).readonly(),
      caveats,
    })
    .meta({ id: 'Explanation' }),
);
export type Explanation = z.infer<typeof Explanation>;

export const ImpactQuery = z.object({
  before: RevisionNumber,
  after: AtRevision.shape.revision,
  limit: z.coerce.number().int().min(0).max(MAX_LISTED).default(500).describe('Of connections, in each half'),
});
export type ImpactQuery = z.infer<typeof ImpactQuery>;
