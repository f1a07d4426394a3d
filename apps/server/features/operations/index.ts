// For the commands that work on the server's database directly.
export { UPCASTERS } from '../../upcasters.ts';
export { BLOB_REFERENCES } from './blob-references.ts';
export { maintenanceConfig, rebuildReadTables, withStorage } from './maintenance.ts';
