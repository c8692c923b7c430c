import { DESTINATION_DEFAULTS, type Destination } from '../definition/destination';
import { IndexloomError } from '../errors';
import { countOf } from '../format';
import type { ExistingIndex } from './definition';

export interface LoadRefusal {
  /** The destination's key that forbids the load. */
  key: keyof Destination;
  code: string;
  message: string;
  remedy: string;
}

interface IndexState {
  /** How a message names the index. */
  label: string;
  existing?: Pick<ExistingIndex, 'documents'> | null;
  /** Whether the documents in it are this pipeline's own. */
  ours: boolean;
}

/** Why the destination's modes forbid a full load into this index, if they do. */
export function loadRefusal(destination: Destination, { label, existing, ours }: IndexState): LoadRefusal | undefined {
  const { schemaMode, dataMode, adopt } = { ...DESTINATION_DEFAULTS, ...destination };
  if (!existing && schemaMode === 'must_exist') {
    return {
      key: 'schemaMode',
      code: 'index_missing',
      message: `The index ${label} does not exist, and schemaMode is must_exist.`,
      remedy: 'Create it, or set schemaMode to create_if_missing.',
    };
  }
  if (!existing?.documents) return undefined;
  const holds = `The index ${label} holds ${countOf(existing.documents, 'document')}`;
  if (dataMode === 'must_be_empty') {
    return {
      key: 'dataMode',
      code: 'index_not_empty',
      message: `${holds}, and dataMode is must_be_empty.`,
      remedy: 'Empty it, or choose another dataMode.',
    };
  }
  if (dataMode !== 'swap' || ours || adopt) return undefined;
  return {
    key: 'adopt',
    code: 'index_not_ours',
    message: `${holds} that this pipeline did not write.`,
    remedy: 'Give the index another name or prefix, or set adopt on the destination to replace them.',
  };
}

export function ownedElsewhere(label: string, pipeline: string | undefined): LoadRefusal {
  return {
    key: 'indexPrefix',
    code: 'index_owned',
    message: `The index ${label} belongs to the pipeline ${pipeline}.`,
    remedy: 'Give the index another name or prefix. To take it over, delete that pipeline and set adopt: true.',
  };
}

/** What a full load would meet, given the pipeline that last claimed the index and whether that is the one asking. */
export function refusalUnder(
  owner: { name: string; mapped: boolean; written: boolean } | null | undefined,
  isAsking: boolean,
  destination: Destination,
  index: Omit<IndexState, 'ours'>,
): LoadRefusal | undefined {
  if (owner?.mapped && !isAsking) return ownedElsewhere(index.label, owner.name);
  return loadRefusal(destination, { ...index, ours: isAsking && Boolean(owner?.written) });
}

/** Live sync forgets a pending key once its write returns, so a write that failed later would be lost. */
export function unconfirmedLive({ connection }: Destination): IndexloomError {
  const message = `"${connection}" has \`waitForTasks: false\`, and live sync needs each write confirmed.`;
  return new IndexloomError('unconfirmed_live', message, { remedy: 'Remove `waitForTasks`, or use full runs.' });
}

/** An index that is not rebuilt with this one, and whose documents refer to this one's. */
export interface Referrer {
  name: string;
  /** Whether its documents are deleted with those that they refer to. */
  cascades: boolean;
}

/** Why a full load would harm the indexes that refer to this one, if it would. */
export function referenceRefusal(
  destination: Destination,
  label: string,
  referrers: Referrer[],
): LoadRefusal | undefined {
  const { schemaMode, dataMode } = { ...DESTINATION_DEFAULTS, ...destination };
  if (referrers.length === 0) return undefined;
  if (dataMode !== 'swap' && schemaMode !== 'recreate')
    return dataMode === 'clear' ? cascadeRefusal(destination, label, referrers) : undefined;
  return {
    key: dataMode === 'swap' ? 'dataMode' : 'schemaMode',
    code: 'referenced_from_outside',
    message: `The index ${label} is referenced by ${namesOf(referrers)}, whose joins would break if it were replaced.`,
    remedy:
      'Fill that from this pipeline too, with the reference in its options. Or load in place, with dataMode: append.',
  };
}

/** The same for deleting its documents. */
export function cascadeRefusal(
  destination: Destination,
  label: string,
  referrers: Referrer[],
): LoadRefusal | undefined {
  const losing = referrers.filter(({ cascades }) => cascades);
  if (losing.length === 0 || destination.allowCascade) return undefined;
  return {
    key: 'allowCascade',
    code: 'cascading_delete',
    message: `Deleting documents of ${label} would also delete those of ${namesOf(losing)} that reference them.`,
    remedy: 'If that is meant, set allowCascade on the destination.',
  };
}

function namesOf(referrers: Referrer[]): string {
  return referrers.map(({ name }) => name).join(', ');
}
