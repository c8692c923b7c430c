export { bundleCommand as builtCommand } from '@/scripts/bundle-command.js';
export { freePort } from '../ports';
export { throwawayPostgres, type ThrowawayPostgres } from '../throwaway';
export { waitFor } from '../wait-for';
export { startPgBouncer } from './pgbouncer';
export { createTestDatabase, uniqueName, type TestDatabase } from './test-database';
export { testServers } from './test-servers';
export { startTcpProxy, type TcpProxy } from './tcp-proxy';
