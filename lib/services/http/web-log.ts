import { destination, pino, stdTimeFunctions } from 'pino';

export const webLog = pino(
  { name: 'web', level: process.env.INDEXLOOM_LOG_LEVEL?.trim() || 'info', timestamp: stdTimeFunctions.isoTime },
  destination({ dest: 2, sync: true }),
);
