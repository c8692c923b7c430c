import { createHash, randomBytes } from 'node:crypto';

/** What a live pipeline has in its source. */
export interface ReplicationNames {
  /** Unknown until the pipeline is stored. */
  slot?: string;
  publication: string;
}

/** Slots are shared by a whole server, so the name comes from the pipeline's id. */
export function slotName(pipelineId: string): string {
  return `indexloom_${pipelineId.replaceAll('-', '')}`;
}

/** For when the plain name is, or may be, another install's. */
export function otherSlotName(pipelineId: string): string {
  return `${slotName(pipelineId)}_${randomBytes(4).toString('hex')}`;
}

/** What the slots of one pipeline start with, whichever install made them. */
export function slotFamily(slot: string): string {
  return slot.split('_', 2).join('_');
}

/** From the pipeline's name, so that a table's owner can make the publication before the pipeline is stored. */
export function publicationName(pipelineName: string): string {
  const plain = pipelineName
    .toLowerCase()
    .replace(/[^a-z0-9_]/g, '_')
    .slice(0, 40);
  if (plain === pipelineName) return `indexloom_${plain}`;
  return `indexloom_${plain}_${createHash('sha256').update(pipelineName).digest('hex').slice(0, 8)}`;
}
