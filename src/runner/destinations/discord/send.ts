import { parseAddress } from '../../outbound/guard.ts';
import type { Delivery, Sender } from '../contract.ts';
import { outcomeOf, postJson } from '../post.ts';
import { LINK_LABEL, oneLine, paragraphsOf, type Paragraph } from '../text.ts';

/** Of an embed's 4,096, less room for a last line. */
const BODY_CHARACTERS = 4000;

/** Discord shows any sign after a backslash as itself, which also stops links and mentions. */
function escaped(text: string): string {
  return text.replaceAll(/[\\*_~`|<>[\]()#@:-]|(?<=^\d+)\./g, '\\$&');
}

function markdownOf({ heading, lines }: Paragraph): string {
  return [...(heading ? [`**${escaped(heading)}**`] : []), ...lines.map(escaped)].join('\n');
}

function bodyOf({ content, link }: Delivery): object {
  const paragraphs = paragraphsOf(content, BODY_CHARACTERS, (it) => markdownOf(it).length + 2);
  return {
    content: `**${escaped(oneLine(content.title))}**`,
    embeds: [
      {
        title: LINK_LABEL,
        url: link,
        description: paragraphs.map(markdownOf).join('\n\n') || undefined,
        footer: content.age && { text: oneLine(content.age) },
      },
    ],
    allowed_mentions: { parse: [] },
  };
}

export const discord: Sender = {
  restMs: 500,
  async send(delivery, guard) {
    const url = parseAddress(delivery.destination.address);
    // Without it, a message that is lost raises no error.
    url.searchParams.set('wait', 'true');
    const answer = await postJson(guard, url.href, JSON.stringify(bodyOf(delivery)));
    return outcomeOf(answer, [400, 401, 403, 404]);
  },
};
