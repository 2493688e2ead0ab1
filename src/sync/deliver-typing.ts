import type { ArgsOf } from '../model/api.ts';
import type { Merge } from '../model/text-merge.ts';
import { unlessWithdrawn } from './stall.ts';
import type { Transport } from './transport.ts';

const lastMerges = new WeakMap<Transport, Merge>();

/** Sends a change to a text, merged with whatever the database turns out to hold by then. */
export async function deliverTyping(
  transport: Transport,
  args: ArgsOf<'replace_text'>,
  caret = args.after.length,
): Promise<{ seq?: number }> {
  // Screens and links type nothing, and are spared the download.
  const { mergeTyping } = await import('../model/text-merge.ts');
  const last = lastMerges.get(transport);
  let present = last?.typed === args.before ? last.text : args.before;
  for (;;) {
    const merge = mergeTyping({ ...args, caret }, present, last);
    const answer = unlessWithdrawn(
      await transport.call('replace_text', { ...args, before: present, after: merge.text }),
    );
    if (answer.present === undefined) {
      lastMerges.set(transport, merge);
      return answer;
    }
    present = answer.present;
  }
}
