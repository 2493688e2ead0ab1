import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { FormatError } from '../../formats/index.ts';
import { Refusal, Unavailable } from '../../sync/errors.ts';
import { withFlagHint } from '../reading-flags.ts';
import { SavedFile } from './saved-file.ts';
import { sendFile, type Delivery } from './send-file.ts';
import { isUrl, loadInput } from '../input.ts';
import { say } from '../terminal.ts';

const RETRY_AFTER_OUTAGE_MS = 15_000;

export interface Schedule {
  watch: boolean;
  everyMs: number;
}

/** Sends a file or URL whenever it is saved or is due, until its key stops working. */
export async function keepSending(
  input: string,
  delivery: Delivery,
  { watch, everyMs }: Schedule,
): Promise<never> {
  const file = isUrl(input) ? undefined : new SavedFile(input);
  let sentHash: string | undefined;

  async function sendIfChanged(): Promise<string> {
    const bytes = await (file?.read() ?? loadInput(input));
    const hash = createHash('sha256').update(bytes).digest('hex');
    if (hash === sentHash) {
      await delivery.client.sayAlive(delivery.part?.value);
      return 'Unchanged.';
    }
    const summary = await sendFile([{ name: '', bytes }], delivery);
    sentHash = hash;
    return summary;
  }

  for (;;) {
    let waitMs = everyMs;
    try {
      const summary = await sendIfChanged();
      say(`${timeNow()} ${summary}`);
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) throw error;
      if (error instanceof Unavailable) waitMs = Math.min(everyMs, RETRY_AFTER_OUTAGE_MS);
      say(`${timeNow()} Not sent: ${describeFailure(error)}`, process.stderr);
    }
    await (watch && file ? file.untilChanged(waitMs) : sleep(waitMs));
  }
}

function timeNow(): string {
  return new Date().toTimeString().slice(0, 8);
}

export function describeFailure(error: unknown): string {
  if (!(error instanceof FormatError))
    return error instanceof Error ? error.message : String(error);
  const { code, option } = error.fault;
  return code === 'new-column'
    ? `${error.message} (--new-columns)`
    : withFlagHint(error.message, option);
}
