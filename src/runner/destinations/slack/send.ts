import type { Delivery, Sender } from '../contract.ts';
import { outcomeOf, postJson } from '../post.ts';
import { LINK_LABEL, oneLine, paragraphsOf, shortened } from '../text.ts';

const SECTION_CHARACTERS = 3000;
/** Of 50, the title, the age, the link and a last line take four. */
const BODY_BLOCKS = 46;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

function escaped(text: string, length: number): string {
  const whole = text.replaceAll(/[&<>]/g, (sign) => ENTITIES[sign]!);
  return shortened(whole, length).replace(/&\w*…$/, '…');
}

function plain(text: string, length = SECTION_CHARACTERS): object {
  return { type: 'plain_text', text: escaped(text, length), emoji: false };
}

function bodyOf({ content, link }: Delivery): object {
  const title = oneLine(content.title);
  const sections = paragraphsOf(content, BODY_BLOCKS, () => 1).map(({ heading, lines }) => ({
    type: 'section',
    text: plain([heading, ...lines].filter(Boolean).join('\n')),
  }));
  return {
    text: escaped([title, oneLine(content.lines[0] ?? '')].filter(Boolean).join('. '), 500),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: 'header', text: plain(title, 150) },
      ...sections,
      ...(content.age ? [{ type: 'context', elements: [plain(oneLine(content.age))] }] : []),
      { type: 'section', text: { type: 'mrkdwn', text: `<${link}|${LINK_LABEL}>` } },
    ],
  };
}

export const slack: Sender = {
  restMs: 1000,
  async send(delivery, guard) {
    const body = JSON.stringify(bodyOf(delivery));
    return outcomeOf(await postJson(guard, delivery.destination.address, body), [400, 403, 404]);
  },
};
