import { explainConflict, type TenancyEvent, type TenantOrigin, type TenantRuleEvent } from '#domain';
import { matchInWords, tenantRuleInWords } from '#wording';

type Event = TenancyEvent | TenantRuleEvent;

function originsInWords(origins: readonly TenantOrigin[]): string {
  return origins
    .map(({ rule, value, vacant }) => `the value ${value} of rule ${rule}${vacant ? ', which no namespace has' : ''}`)
    .join(' and ');
}

/** A tenant's members read the entries that name it, so none of those speaks of another tenant. */
export const TENANT_SUMMARIES: { [Type in Event['type']]: (event: Event & { type: Type }) => string } = {
  TenantCreated: ({ tenant, namespaces, origins }) => {
    if (origins) return `Created tenant ${tenant}, for ${originsInWords(origins)}`;
    return `Created tenant ${tenant}${namespaces.length > 0 ? `, which owns ${namespaces.join(', ')}` : ''}`;
  },
  TenantNamespacesChanged: ({ tenant, namespaces }) =>
    `Set the namespaces of tenant ${tenant} to ${namespaces.join(', ') || 'none'}`,
  TenantMatchChanged: (event) => `Set what tenant ${event.tenant} matches to ${matchInWords(event) || 'nothing'}`,
  TenantGroupsChanged: ({ tenant, groups }) => `Set the groups of tenant ${tenant} to ${groups.join(', ') || 'none'}`,
  TenantOriginsChanged: ({ tenant, origins }) =>
    `Tenant ${tenant} now stands for ${originsInWords(origins) || 'no value of any rule'}`,
  TenantNamespacesMoved: ({ tenant, gained, lost }) => {
    const moves = Object.entries({ gained, lost }).filter(([, namespaces]) => namespaces.length > 0);
    return `Tenant ${tenant} ${moves.map(([verb, namespaces]) => `${verb} ${namespaces.join(', ')}`).join(', and ')}`;
  },
  TenantRenamed: ({ tenant, former }) => `Renamed tenant ${former.name} to ${tenant}`,
  TenantDeleted: ({ tenant, unclaimed }) =>
    `Deleted tenant ${tenant}${unclaimed ? ', to which no rule leads now' : ''}`,
  MemberAdded: ({ tenant, user, group }) =>
    `Added ${user} to tenant ${tenant}${group ? `, through group ${group}` : ''}`,
  MemberRemoved: ({ tenant, user }) => `Removed ${user} from tenant ${tenant}`,

  TenantRulePut: ({ rule }) => `Set tenant rule ${rule.name}: ${tenantRuleInWords(rule)}`,
  TenantRuleRemoved: ({ name }) => `Removed tenant rule ${name}`,
  TenantConflictsChanged: ({ found, cleared }) =>
    [
      ...found.map((conflict) => explainConflict(conflict).message),
      ...(cleared.length > 0 ? [`No longer in conflict: ${cleared.join(', ')}`] : []),
    ].join('. '),
};
