/** Wakes a loop that waits for work. A ring while nobody waits is remembered. */
export class Doorbell {
  private rung = false;
  private wake?: () => void;

  ring(): void {
    this.rung = true;
    this.wake?.();
  }

  /** Returns on a ring, after `ms`, or when the signal is aborted. */
  async wait(ms: number, signal: AbortSignal): Promise<void> {
    if (!this.rung && !signal.aborted) {
      const wake = (): void => this.wake?.();
      const timer = setTimeout(wake, ms);
      signal.addEventListener('abort', wake);
      await new Promise<void>((resolve) => (this.wake = resolve));
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
    }
    this.rung = false;
  }
}
