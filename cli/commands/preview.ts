import { isRejection } from '@/lib/model/documents/document';
import { previewEntry } from '@/lib/services/files/plan-entry';
import { chooseDestination, chooseEntry } from '../choose';
import { EXIT, type ExitStatus } from '../exit-status';
import type { GivenFile } from '../lazily';
import { printRejection } from '../output/print-error';
import { emit, say } from '../output/terminal';
import { withConnections } from '../with-connections';

const DEFAULT_LIMIT = 10;
const NEWLINE = Buffer.from('\n');

interface Options {
  index?: string;
  destination?: string;
  key?: string[];
  limit?: number;
  all?: boolean;
}

export async function preview({ file }: GivenFile, options: Options): Promise<ExitStatus> {
  const { pipeline } = file.value;
  const request = {
    entry: chooseEntry(pipeline, options.index),
    destination: options.destination === undefined ? undefined : chooseDestination(pipeline, options.destination),
    keyValues: options.key,
    limit: options.limit ?? (options.all || options.key ? undefined : DEFAULT_LIMIT),
  };
  const needed = [pipeline.source, ...(request.destination ? [request.destination.connection] : [])];
  let status: ExitStatus = EXIT.success;
  await withConnections(file, needed, (connections) =>
    previewEntry(pipeline, connections, request, {
      documents(batch) {
        for (const rejection of batch.filter(isRejection)) {
          printRejection(rejection);
          status = EXIT.incomplete;
        }
        return emit(Buffer.concat(batch.flatMap((built) => (isRejection(built) ? [] : [built.body, NEWLINE]))));
      },
      warn: (message) => say('warning', message),
    }),
  );
  return status;
}
