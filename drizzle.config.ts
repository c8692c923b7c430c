import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'postgresql',
  schema: './lib/store/schema/*.ts',
  out: './drizzle',
  casing: 'snake_case',
});
