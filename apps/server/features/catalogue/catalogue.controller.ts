import { Controller, Query } from '@nestjs/common';
import {
  BoardPage,
  BoardQuery,
  CatalogueQuery,
  Endpoint,
  LabelQuery,
  LabelsInUse,
  Namespace,
  NamespaceQuery,
  OvnPreview,
  OvnQuery,
  type Page,
  pageOf,
  Service,
} from '#contracts';
import type { PolicyOwner } from '#manifests';
import { ownerOfVersion, Revisions } from '../../core/revisions/revisions.ts';
import { Route } from '../../core/api/index.ts';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import boardTask from './board.task.ts';
import endpointsTask from './endpoints.task.ts';
import labelsTask from './labels.task.ts';
import namespacesTask from './namespaces.task.ts';
import ovnTask from './ovn.task.ts';
import servicesTask from './services.task.ts';

/** What a revision holds. */
@Controller()
export class CatalogueController {
  constructor(
    private readonly revisionQueries: RevisionQueries,
    private readonly revisions: Revisions,
  ) {}

  @Route('GET /clusters/:cluster/endpoints', {
    summary: 'List workloads and nodes',
    allow: 'read',
    query: CatalogueQuery,
    returns: pageOf(Endpoint),
  })
  listEndpoints(@AskedBy() asker: Asker, @Query() query: CatalogueQuery): Promise<Page<Endpoint>> {
    return this.revisionQueries.list('light', endpointsTask, asker, query);
  }

  @Route('GET /clusters/:cluster/namespaces', {
    summary: 'List namespaces',
    allow: 'read',
    query: NamespaceQuery,
    returns: pageOf(Namespace),
  })
  async listNamespaces(@AskedBy() asker: Asker, @Query() query: NamespaceQuery): Promise<Page<Namespace>> {
    return this.revisionQueries.list(
      'light',
      namespacesTask,
      asker,
      await this.revisionQueries.withTenants(asker, query),
    );
  }

  @Route('GET /clusters/:cluster/services', {
    summary: 'List Services',
    allow: 'read',
    query: CatalogueQuery,
    returns: pageOf(Service),
  })
  listServices(@AskedBy() asker: Asker, @Query() query: CatalogueQuery): Promise<Page<Service>> {
    return this.revisionQueries.list('light', servicesTask, asker, query);
  }

  @Route('GET /clusters/:cluster/labels', {
    summary: 'List the label keys and values in use',
    allow: 'read',
    query: LabelQuery,
    returns: LabelsInUse,
  })
  listLabels(@AskedBy() asker: Asker, @Query() query: LabelQuery): Promise<LabelsInUse> {
    return this.revisionQueries.ask('light', labelsTask, asker, query);
  }

  @Route('GET /clusters/:cluster/board', {
    summary: 'List policies in plain words, in tier order',
    allow: 'read',
    query: BoardQuery,
    returns: BoardPage,
  })
  async listPoliciesInWords(@AskedBy() asker: Asker, @Query() query: BoardQuery): Promise<BoardPage> {
    const page = await this.revisionQueries.list('light', boardTask, asker, query);
    const at = await this.revisions.resolve(asker.cluster, query.revision);
    const versions = await this.revisions.policies(
      at,
      page.items.map(({ policy }) => policy),
    );
    const ownerOf = (policy: string): PolicyOwner | undefined =>
      ownerOfVersion(versions.get(policy) ?? { owner: null });
    return { ...page, items: page.items.map((item) => ({ ...item, owner: ownerOf(item.policy) })) };
  }

  @Route('GET /clusters/:cluster/ovn', {
    summary: 'Show what OVN-Kubernetes installs',
    allow: 'export',
    query: OvnQuery,
    returns: OvnPreview,
  })
  previewOvn(@AskedBy() asker: Asker, @Query() query: OvnQuery): Promise<OvnPreview> {
    return this.revisionQueries.ask('heavy', ovnTask, asker, query);
  }
}
