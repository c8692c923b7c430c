import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { pipelineSchema } from '@/lib/model/pipeline';
import { needsSaving, reduceSession, startSession, type Saved, type Session } from './session';

const draftSchema = z.object({
  saved: z.object({ version: z.int(), definition: pipelineSchema }),
  pipeline: pipelineSchema,
  brokenYaml: z.string().optional(),
});

/** Drafts stay in this browser, one for each person and pipeline. */
export function draftKey(person: string, pipelineId: string): string {
  return `indexloom draft ${pipelineId} ${person}`;
}

/** A draft keeps the version it started from, so that saving it over a newer one is a conflict. */
export function resumeSession(key: string, newest: Saved): Session {
  const [, draft] = attempt(() => draftSchema.parse(JSON.parse(localStorage.getItem(key) ?? '')));
  if (!draft) return startSession(newest);
  const session = reduceSession(startSession(draft.saved), { type: 'edit', change: () => draft.pipeline, options: {} });
  return { ...session, brokenYaml: draft.brokenYaml };
}

/** False when the browser refuses, as it does when its storage is full or turned off. */
export function keepDraft(key: string, session: Session): boolean {
  const { saved, history, brokenYaml } = session;
  const draft = { saved, pipeline: history.present.pipeline, brokenYaml } satisfies z.infer<typeof draftSchema>;
  const [refusal] = attempt(() =>
    needsSaving(session) ? localStorage.setItem(key, JSON.stringify(draft)) : localStorage.removeItem(key),
  );
  return refusal === null;
}
