import { fileJsonSchema } from '@/lib/model/file/json-schema';
import { emitJson } from '../output/terminal';

export async function schema(): Promise<void> {
  await emitJson(fileJsonSchema(), 2);
}
