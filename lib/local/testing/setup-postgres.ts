import { startTestServers } from './test-servers';

export default () => startTestServers(['TEST_POSTGRES_URL']);
