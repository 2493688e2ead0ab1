import { destination, pino, stdTimeFunctions } from 'pino';
import { codeOf, messageOf } from './errors.ts';

const stream = destination({ dest: process.stderr.fd, sync: true });
// A log that cannot be written, on a full disk say, must not take the server down.
stream.on('error', () => {});

/** JSON lines on standard error. Standard output is kept for what a person should read. */
export const log = pino(
  {
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // Database errors carry their query's parameters, which may be passwords or users' data.
    serializers: { err: (error: unknown) => ({ code: codeOf(error), message: messageOf(error) }) },
  },
  stream,
);
