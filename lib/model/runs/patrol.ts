// What the patrol knows of an index, and what it must do next.
import { uniq } from 'es-toolkit';
import { z } from 'zod';

export const DEFAULT_PATROL_SECONDS = 3600;

/** Why a key is pending, from the most urgent to the least. A `burst` is a change that touched many documents. */
export const PENDING_CAUSES = ['change', 'burst', 'comparison'] as const;
export type PendingCause = (typeof PENDING_CAUSES)[number];

/** Why the ledger has a document. One that is `found` was not written, but read back and seen to be right. */
export const WRITE_CAUSES = ['load', ...PENDING_CAUSES, 'found'] as const;
export type WriteCause = (typeof WRITE_CAUSES)[number];

/** A part of an entry whose changes show only when its documents are compared. */
export const unfollowedSchema = z.object({
  entry: z.string(),
  reason: z.string(),
  remedy: z.string().optional().describe('How to have it followed at once.'),
  sql: z.string().optional(),
});
export type Unfollowed = z.infer<typeof unfollowedSchema>;

/** The last time that every document was read back from the engine and compared with the source. */
export const comparisonSchema = z.object({
  at: z.iso.datetime().describe('When it began.'),
  documents: z.number(),
  differed: z.number().describe('These were then mended.'),
  unexplained: z.boolean().describe('Some differed, though every change was being followed.'),
});
export type ComparisonResult = z.infer<typeof comparisonSchema>;

export const progressSchema = z.object({
  walk: z.enum(['pass', 'read-back']),
  done: z.int(),
  ranges: z.int(),
  at: z.iso.datetime(),
});
export type PatrolProgress = z.infer<typeof progressSchema>;

/** A setting or a field that the mapping owns, and that the engine has otherwise. Values are JSON text. */
export const settingDriftSchema = z.object({
  path: z.string(),
  derived: z.string().optional(),
  existing: z.string().optional(),
});
export type SettingDrift = z.infer<typeof settingDriftSchema>;

export interface PatrolFacts {
  /** Set when something has happened that the log could not show. */
  passReason: string | null;
  /** Whether the ledger is known to agree with the engine. */
  believed: boolean;
  unfollowed: Unfollowed[];
  /** Since the last pass began, and the last read-back. A load counts as both. */
  sincePassMs: number;
  sinceReadBackMs: number;
}

/** A pass compares the source with the ledger. A read-back also compares it with the engine. */
export interface Duty {
  walk: PatrolProgress['walk'];
  /** The index is known to need it, so it ignores the budget. */
  urgent: boolean;
  /** All of them, when absent. */
  entries?: string[];
}

/** `readBackMs` is zero when the patrol is off. What the index is known to need is done even then. */
export function nextDuty(facts: PatrolFacts, every: { readBackMs: number; passMs: number }): Duty | undefined {
  const { passReason, believed, unfollowed } = facts;
  // Owed passes interrupt a read-back, so one that is long overdue takes the place of the next of them.
  const isOverdue = every.readBackMs > 0 && facts.sinceReadBackMs >= 2 * every.readBackMs;
  if (passReason) return { walk: believed && !isOverdue ? 'pass' : 'read-back', urgent: true };
  if (every.readBackMs === 0) return undefined;
  if (!believed || facts.sinceReadBackMs >= every.readBackMs) return { walk: 'read-back', urgent: false };
  if (unfollowed.length === 0 || facts.sincePassMs < every.passMs) return undefined;
  return { walk: 'pass', urgent: false, entries: uniq(unfollowed.map(({ entry }) => entry)) };
}
