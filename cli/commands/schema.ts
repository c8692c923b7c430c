import { fileJsonSchema } from '@/lib/model/file/json-schema';
import { EXIT, type ExitStatus } from '../exit-status';
import { emitJson } from '../output/terminal';

export async function schema(): Promise<ExitStatus> {
  await emitJson(fileJsonSchema(), 2);
  return EXIT.success;
}
