import { keyParts } from '@/lib/model/documents/document';
import { say } from './terminal';

export function printRejection({ key, reason }: { key: string; reason: string }, place?: string): void {
  const subject = key ? `Key ${keyParts(key).join(', ')}` : 'A row';
  say('warning', `${subject}${place ? ` of ${place}` : ''} is rejected: ${reason}`);
}
