import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'postgresql',
  // Without namespace.ts no migration creates the schema: the migrator does, to keep its journal there.
  schema: './lib/store/schema/!(namespace).ts',
  out: './drizzle',
  casing: 'snake_case',
});
