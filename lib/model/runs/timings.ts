/** How long a worker waits for what. Tests shorten these; in production only the lease can be set. */
export const TIMINGS = {
  /** A worker that has been silent this long is taken for dead. */
  leaseMs: 15_000,
  /** Beyond a timeout or a lease, for the other side to finish what it had begun. */
  marginMs: 5000,
  /** Between looks at what users have asked of a run. */
  requestPollMs: 300,
  /** Between looks at whether a rebuild is owed. */
  rebuildPollMs: 500,
  /** Between looks for pending keys that rang no bell: those of another process, and those due to be repeated. */
  pendingPollMs: 1000,
  /** Between samples of a run's progress. */
  sampleMs: 3000,
  /** Between checks of the source's catalog. */
  catalogMs: 3000,
  /** Between checks that a live index still exists. */
  inspectMs: 5000,
  /** Between reviews of a live mapping, and between attempts at a rebuild that the guard held back. */
  reviewMs: 60_000,
  /** Between comparisons of the engine's count with the ledger's. One that differs is taken again a few times first. */
  countMs: 30_000,
  recountMs: 1500,
  /** Between the starts of two passes over an entry that the log cannot follow. */
  passMs: 10_000,
  /** Between looks for rows that the clock has reached. */
  clockMs: 1000,
  /** How long after a request of unknown outcome its documents are read back. */
  doubtsMs: [60_000, 300_000, 1_800_000],
  /** The share of the time that the patrol may keep the source or the engine busy. */
  patrolShare: 0.05,
  /** Between measures of a replication slot. */
  slotLookMs: 10_000,
  /** Between a worker's frequent chores. */
  choreMs: 3000,
  /** How long a verify waits for live sync to capture the changes so far. */
  catchUpMs: 10_000,
};
export type Timings = typeof TIMINGS;
