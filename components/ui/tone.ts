/** Colour is kept for status, and these are all the statuses there are. */
export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  success: 'text-success',
  warning: 'text-warning',
  danger: 'text-danger',
};

export const TONE_SURFACE: Record<Tone, string> = {
  neutral: 'border-line bg-subtle',
  accent: 'border-accent/20 bg-accent-soft',
  success: 'border-success/20 bg-success-soft',
  warning: 'border-warning/20 bg-warning-soft',
  danger: 'border-danger/20 bg-danger-soft',
};
