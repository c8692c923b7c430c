import { chmod, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { provideProgram } from './programs';

const program = { name: 'spindle', condaPackage: 'spindle=1', installLine: 'brew install spindle' };
let folder: string;

beforeEach(async () => {
  folder = await realpath(await mkdtemp(join(tmpdir(), 'indexloom-programs-')));
  vi.stubEnv('PATH', folder);
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(folder, { recursive: true });
});

test('a program on PATH is used as it is', async () => {
  await writeFile(join(folder, 'spindle'), '');
  await chmod(join(folder, 'spindle'), 0o755);
  expect(await provideProgram(program)).toBe(join(folder, 'spindle'));
});

test('with no usable copy and no micromamba, the error gives the line that installs it', async () => {
  await writeFile(join(folder, 'spindle'), '');
  await expect(provideProgram({ ...program, isUsable: () => false })).rejects.toMatchObject({
    report: { code: 'missing_program', remedy: 'Install it: brew install spindle' },
  });
});
