export { aclFindCommand, namesIn, ownerOf, ruleOf } from './nbctl.ts';
export { aclCount, ovnPreview, previewOfPolicy, UnknownNode } from './preview.ts';
export type { Acl, AddressSetRow, OvnPreview } from './rows.ts';
