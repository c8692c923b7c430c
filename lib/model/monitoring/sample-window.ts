export const SAMPLE_WINDOWS = ['15m', '1h', '24h', '7d'] as const;
export type SampleWindow = (typeof SAMPLE_WINDOWS)[number];

export const WINDOWS: Record<SampleWindow, { label: string; stepSeconds: number; steps: number }> = {
  '15m': { label: 'Last 15 minutes', stepSeconds: 15, steps: 60 },
  '1h': { label: 'Last hour', stepSeconds: 60, steps: 60 },
  '24h': { label: 'Last 24 hours', stepSeconds: 1200, steps: 72 },
  '7d': { label: 'Last 7 days', stepSeconds: 7200, steps: 84 },
};
