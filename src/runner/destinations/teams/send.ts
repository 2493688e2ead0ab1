import type { Delivery, Sender } from '../contract.ts';
import { outcomeOf, postJson } from '../post.ts';
import { LINK_LABEL, oneLine, paragraphsOf, type Paragraph } from '../text.ts';

/** Of 28 KB, which Teams counts in UTF-16. */
const BODY_CHARACTERS = 11_000;

/** A `TextRun` is shown as it is, where a `TextBlock` would read Markdown. */
function line(text: string, look: object = {}, spacing = 'None'): object {
  return { type: 'RichTextBlock', spacing, inlines: [{ type: 'TextRun', text, ...look }] };
}

function blocksOf({ heading, lines }: Paragraph): object[] {
  const [first, ...rest] = heading ? [heading, ...lines] : lines;
  return [
    line(first!, heading ? { weight: 'Bolder' } : {}, 'Medium'),
    ...rest.map((it) => line(it)),
  ];
}

function bodyOf({ content, link }: Delivery): object {
  const paragraphs = paragraphsOf(
    content,
    BODY_CHARACTERS,
    (it) => JSON.stringify(blocksOf(it)).length,
  );
  const card = {
    type: 'AdaptiveCard',
    version: '1.4',
    body: [
      line(oneLine(content.title), { weight: 'Bolder', size: 'Medium' }),
      ...paragraphs.flatMap(blocksOf),
      ...(content.age
        ? [line(oneLine(content.age), { isSubtle: true, size: 'Small' }, 'Medium')]
        : []),
    ],
    actions: [{ type: 'Action.OpenUrl', title: LINK_LABEL, url: link }],
  };
  const contentType = 'application/vnd.microsoft.card.adaptive';
  return { type: 'message', attachments: [{ contentType, contentUrl: null, content: card }] };
}

export const teams: Sender = {
  restMs: 250,
  async send(delivery, guard) {
    const body = JSON.stringify(bodyOf(delivery));
    const answer = await postJson(guard, delivery.destination.address, body);
    return outcomeOf(answer, [400, 401, 403, 404, 413]);
  },
};
