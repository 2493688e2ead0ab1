import { log } from '../log.ts';

/**
 * Lite prints every failed query to the console whole, with its parameters: password hashes,
 * tokens and users' data. Only an error's code and message go on to the log.
 */
export function captureConsole(): void {
  console.warn = console.error = (...parts: unknown[]): void => {
    const [first] = parts;
    const err = parts.find((part) => part instanceof Error);
    // Lite labels the errors that it did not expect. The others are callers' mistakes.
    if (typeof first === 'string' && err) log.error({ err }, first);
    else log.debug({ err }, typeof first === 'string' ? first : 'A request was refused');
  };
}
