import { Controller, Query } from '@nestjs/common';
import type { Endpoint, Namespace, Page, PolicyInWords, Service } from '#contracts';
import {
  BoardPage,
  BoardQuery,
  CatalogueQuery,
  EndpointPage,
  LabelQuery,
  LabelsInUse,
  NamespacePage,
  OvnPreview,
  OvnQuery,
  ServicePage,
} from '#contracts';
import { Route } from '../../platform/http/index.ts';
import { Asking } from './reading/asking.ts';
import { type Asker, Readings } from './reading/readings.ts';
import boardTask from './tasks/board.task.ts';
import endpointsTask from './tasks/endpoints.task.ts';
import labelsTask from './tasks/labels.task.ts';
import namespacesTask from './tasks/namespaces.task.ts';
import ovnTask from './tasks/ovn.task.ts';
import servicesTask from './tasks/services.task.ts';

/** What a revision holds. */
@Controller()
export class CatalogueController {
  constructor(private readonly readings: Readings) {}

  @Route('GET /clusters/:cluster/endpoints', {
    summary: 'List workloads and nodes',
    allow: 'read',
    query: CatalogueQuery,
    returns: EndpointPage,
  })
  listEndpoints(@Asking() asker: Asker, @Query() query: CatalogueQuery): Promise<Page<Endpoint>> {
    return this.readings.list('light', endpointsTask, asker, query);
  }

  @Route('GET /clusters/:cluster/namespaces', {
    summary: 'List namespaces',
    allow: 'read',
    query: CatalogueQuery,
    returns: NamespacePage,
  })
  async listNamespaces(@Asking() asker: Asker, @Query() query: CatalogueQuery): Promise<Page<Namespace>> {
    return this.readings.list('light', namespacesTask, asker, await this.readings.withTenants(asker, query));
  }

  @Route('GET /clusters/:cluster/services', {
    summary: 'List Services',
    allow: 'read',
    query: CatalogueQuery,
    returns: ServicePage,
  })
  listServices(@Asking() asker: Asker, @Query() query: CatalogueQuery): Promise<Page<Service>> {
    return this.readings.list('light', servicesTask, asker, query);
  }

  @Route('GET /clusters/:cluster/labels', {
    summary: 'List the label keys and values in use',
    allow: 'read',
    query: LabelQuery,
    returns: LabelsInUse,
  })
  listLabels(@Asking() asker: Asker, @Query() query: LabelQuery): Promise<LabelsInUse> {
    return this.readings.ask('light', labelsTask, asker, query);
  }

  @Route('GET /clusters/:cluster/board', {
    summary: 'List policies in plain words, in tier order',
    allow: 'read',
    query: BoardQuery,
    returns: BoardPage,
  })
  listPoliciesInWords(@Asking() asker: Asker, @Query() query: BoardQuery): Promise<Page<PolicyInWords>> {
    return this.readings.list('light', boardTask, asker, query);
  }

  @Route('GET /clusters/:cluster/ovn', {
    summary: 'Show what OVN-Kubernetes installs',
    allow: 'export',
    query: OvnQuery,
    returns: OvnPreview,
  })
  previewOvn(@Asking() asker: Asker, @Query() query: OvnQuery): Promise<OvnPreview> {
    return this.readings.ask('heavy', ovnTask, asker, query);
  }
}
