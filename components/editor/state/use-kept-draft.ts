import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { delay, noop } from 'es-toolkit';
import { useEffect, useEffectEvent, useRef } from 'react';
import { toast } from 'sonner';
import { isCopyOf, keepDraft, otherDrafts, type StoredDraft } from './draft';
import { needsSaving, type Draft, type Saved } from './session';

/** Storing a large mapping takes longer than a keystroke should. */
const KEEP_AFTER_MS = 300;
/** An editor that is too busy to answer in time only has its draft offered. It keeps its own. */
const ROLL_CALL_MS = 1000;
const ROLL_CALL = 'who is open';

export interface DraftPlace {
  key: string;
  editorId: string;
}

/** Stores the draft soon after each change, and at once when the page is hidden or left. */
export function useKeptDraft({ key, editorId }: DraftPlace, draft: Draft, enabled: boolean): void {
  const kept = useRef<Draft>(undefined);
  const keep = useEffectEvent((again: boolean = false): boolean => {
    const same = (['saved', 'pipeline', 'comments', 'boxes', 'yaml'] as const).every(
      (part) => kept.current?.[part] === draft[part],
    );
    if (!enabled || (same && !again)) return true;
    const stored = keepDraft(key, editorId, draft) || !needsSaving(draft);
    kept.current = stored ? draft : undefined;
    if (!stored) toast.warning('This browser cannot keep a draft, so save before you leave.', { id: 'draft' });
    return stored;
  });

  useEffect(() => {
    const timer = setTimeout(() => keep(), KEEP_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  useEffect(() => {
    keep();
    const listening = new AbortController();
    const options = { signal: listening.signal };
    document.addEventListener('visibilitychange', () => keep(), options);
    addEventListener('pagehide', () => keep(), options);
    addEventListener('beforeunload', (event) => keep() || event.preventDefault(), options);
    addEventListener('storage', (event) => isCopyOf(event.key, key, editorId) && keep(true), options);
    showOpen({ key, editorId }, listening.signal);
    return () => {
      keep();
      listening.abort();
    };
  }, [key, editorId]);
}

/** A lock tells for certain, even of a frozen tab. A page on plain HTTP has no locks, and answers a roll call. */
function showOpen({ key, editorId }: DraftPlace, closed: AbortSignal): void {
  const closing = new Promise((resolve) => closed.addEventListener('abort', resolve));
  if (isSecureContext) return void navigator.locks.request(editorId, () => closing).catch(noop);
  const channel = new BroadcastChannel(key);
  channel.onmessage = ({ data }) => data === ROLL_CALL && channel.postMessage(editorId);
  void closing.then(() => channel.close());
}

async function openEditors(key: string): Promise<string[]> {
  if (isSecureContext) return (await navigator.locks.query()).held?.flatMap(({ name }) => name ?? []) ?? [];
  const open: string[] = [];
  const channel = new BroadcastChannel(key);
  channel.onmessage = ({ data }) => open.push(String(data));
  channel.postMessage(ROLL_CALL);
  await delay(ROLL_CALL_MS);
  channel.close();
  return open;
}

/** The drafts that no open editor has. One that says no more than the newest version is cleared away. */
export function useLeftDrafts({ key, editorId }: DraftPlace, newest: Saved): UseQueryResult<StoredDraft[]> {
  return useQuery({
    queryKey: ['left drafts', key, editorId],
    refetchInterval: 3000,
    gcTime: 0,
    async queryFn() {
      return otherDrafts(key, [editorId, ...(await openEditors(key))], newest).filter((left) => {
        const worthKeeping = needsSaving(left.draft, newest);
        if (!worthKeeping) localStorage.removeItem(left.key);
        return worthKeeping;
      });
    },
  });
}
