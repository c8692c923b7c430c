export { createTestStore, TEST_SECRET, type TestStore } from './create-test-store';
