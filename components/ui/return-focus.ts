/** What has had the focus and is still on the page, newest last. */
let focused: HTMLElement[] = [];

function remember(event: FocusEvent): void {
  if (!(event.target instanceof HTMLElement)) return;
  // A menu closes with its choice, so the button that opened it stands for its items.
  const menuButtonId = event.target.closest('[role=menu]')?.getAttribute('aria-labelledby');
  const element = document.getElementById(menuButtonId ?? '') ?? event.target;
  focused = [...focused.filter((other) => other.isConnected && other !== element), element];
}

/** An effect for the whole app. When a dialog opens it is too late to ask, since a menu item has gone by then. */
export function trackFocus(): () => void {
  document.addEventListener('focusin', remember);
  return () => document.removeEventListener('focusin', remember);
}

/**
 * For a dialog that has closed: Radix would focus only its own Trigger, and ours have none. Where the dialog's action
 * has removed or disabled the opener, the focus goes to what had it before that.
 */
export function returnFocus(): void {
  if (document.activeElement !== document.body) return;
  focused.findLast((element) => element.isConnected && !element.matches(':disabled'))?.focus({ preventScroll: true });
}
