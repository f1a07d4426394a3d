import type { ReactNode } from 'react';
import { matchInWords } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { PagedList } from '../../ui/paged-list.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { DataTable } from '../../ui/table.tsx';
import { Opener, Removal } from './parts.tsx';
import { TenantConflicts } from './tenant-conflicts.tsx';
import { EditTenant, Losses, NewTenant, RenameTenant } from './tenant-dialogs.tsx';
import { UnknownNamespaces } from './tenant-namespaces.tsx';
import { TenantRules } from './tenant-rules.tsx';

type Tenant = Schemas['Tenant'];

const NAMES_SHOWN = 8;
const PAGE = 30;

function some(all: readonly string[]): string {
  const rest = all.length - NAMES_SHOWN;
  return all.slice(0, NAMES_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '') || 'None';
}

export function Tenants(): ReactNode {
  return (
    <>
      <TenantConflicts first={3} />
      {useMay('read-all') && <TenantRules />}
      <TenantList />
    </>
  );
}

function TenantList(): ReactNode {
  const { name: cluster } = useCluster();
  const mayEdit = useMay('administer');
  return (
    <Panel
      flush
      title="Tenants"
      summary="A tenant is a team. Its members see and edit only what is in its namespaces."
      actions={mayEdit && <Opener words="Add a tenant">{(close) => <NewTenant onClose={close} />}</Opener>}
    >
      <PagedList
        of="tenants"
        path="/clusters/{cluster}/tenants"
        params={{ path: { cluster }, query: { limit: PAGE } }}
        empty={
          <Empty title="There is no tenant yet">Until there is, admins and reviewers look after every namespace.</Empty>
        }
      >
        {(tenants) => (
          <DataTable
            label="Tenants"
            rows={tenants}
            keyOf={({ name }) => name}
            columns={{
              Name: ({ name }) => <strong>{name}</strong>,
              Namespaces: (tenant) => <Namespaces tenant={tenant} />,
              Members: (tenant) => <Members tenant={tenant} />,
            }}
            actions={mayEdit ? (tenant) => <Actions tenant={tenant} /> : undefined}
          />
        )}
      </PagedList>
    </Panel>
  );
}

function Namespaces({ tenant }: { tenant: Tenant }): ReactNode {
  const { namespaces, listed = namespaces, origins = [] } = tenant;
  const rules = origins.map(
    ({ rule, value, vacant }) => `rule ${rule} for ${value}${vacant ? ', now on no namespace' : ''}`,
  );
  const reasons = [matchInWords(tenant), ...rules].filter(Boolean);
  return (
    <>
      {some(namespaces)}
      {reasons.length > 0 && <p className="tl-muted tl-small">By {reasons.join(' or ')}</p>}
      {listed.length > 0 && <UnknownNamespaces names={listed} />}
    </>
  );
}

function Members({ tenant: { members, groups = [], origins = [] } }: { tenant: Tenant }): ReactNode {
  const all = [...new Set([...groups, ...origins.flatMap((origin) => origin.groups)])];
  return (
    <>
      {some(members)}
      {all.length > 0 && <p className="tl-muted tl-small">Everyone in {all.join(' or ')}</p>}
    </>
  );
}

function Actions({ tenant }: { tenant: Tenant }): ReactNode {
  const path = { cluster: tenant.cluster, tenant: tenant.name };
  const isRuled = tenant.origins?.some(({ vacant }) => !vacant);
  return (
    <>
      <Opener words="Edit" subject={tenant.name}>
        {(close) => <EditTenant tenant={tenant} onClose={close} />}
      </Opener>
      <Opener words="Rename" subject={tenant.name}>
        {(close) => <RenameTenant tenant={tenant} onClose={close} />}
      </Opener>
      {!isRuled && (
        <Removal
          subject={`tenant ${tenant.name}`}
          consequence={<Losses tenant={tenant} />}
          remove={() => api.DELETE('/clusters/{cluster}/tenants/{tenant}', { params: { path } })}
        />
      )}
    </>
  );
}
