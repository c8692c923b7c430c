import { afterAll, describe, expect, test } from 'vitest';
import { SAMPLE_FILE } from '@/lib/model/file/testing/sample-file';
import { createWorkspace } from './testing/workspace';

const workspace = await createWorkspace();
const sample = await workspace.write(SAMPLE_FILE);
afterAll(workspace.remove);

describe.concurrent('with no server and no variable', () => {
  test('mapping prints JSON alone on standard output, from a file on standard input', async () => {
    const command = workspace.start(['mapping', '-', '--index', 'books', '--destination', 'search']);
    command.child.stdin?.end(SAMPLE_FILE.replace('dataMode: swap', 'indexPrefix: { env: UNSET }'));
    const { status, stdout, stderr } = await command.finished;
    expect(JSON.parse(stdout)).toMatchObject({ primaryKey: 'id', settings: { searchableAttributes: ['title'] } });
    expect(stderr).toContain('The primary key is "id"');
    expect(status).toBe(0);
  });

  test('a bad file gets every error with its line, and status 2', async () => {
    const text = SAMPLE_FILE.replace('transforms', 'transfroms').replace(', lon: lon', '');
    const { status, stdout, stderr } = await workspace.run(['run', await workspace.write(text, 'bad.yaml'), '--json']);
    expect(stderr).toContain(
      'bad.yaml:17: Unknown key "transfroms"\n  at pipeline.indexes[0].fields[1].transfroms\n  Did you mean "transforms"?',
    );
    expect(stderr).toContain('bad.yaml:18: The point "place" needs');
    expect(JSON.parse(stdout).error).toMatchObject({ code: 'invalid_file', problems: [{ line: 17 }, { line: 18 }] });
    expect(status).toBe(2);
  });

  test.each([
    [['run', sample, '--mode', 'fast'], 'Allowed choices are full, incremental'],
    [['preview', sample, '--index', 'boks'], 'The file has no index "boks".\n  It has "books".'],
    [['check', 'absent.yaml'], 'Cannot read absent.yaml: there is no such file.'],
  ])('%j is bad usage', async (args, message) => {
    expect(await workspace.run(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('an unset reference is named', async () => {
    const { status, stderr } = await workspace.run(['preview', sample]);
    expect(stderr).toContain('LIBRARY_URL is not set');
    expect(status).toBe(1);
  });
});
