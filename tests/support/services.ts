// Stand-ins for the services that messages go to. Each refuses what its documentation rules out.
import { Webhook } from 'standardwebhooks';
import { startSite } from './web.ts';

const refuse = (body: string, status = 400) => ({ status, body });

function slack({ body }) {
  const { text, blocks } = JSON.parse(body);
  if (!text) return refuse('no_text');
  const longest = { header: 150, section: 3000, context: 3000 };
  const textsOf = (block) => block.elements ?? [block.text];
  const fits = (block) =>
    textsOf(block).every((it) => it.text && it.text.length <= longest[block.type]);
  if (blocks.length > 50 || !blocks.every(fits)) return refuse('invalid_blocks');
  const all = [{ type: 'plain_text', text }, ...blocks.flatMap(textsOf)];
  const unescaped = (it: string) =>
    it.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
  return {
    shown: all.map((it) => unescaped(it.text)).join('\n'),
    // Whatever stands in angle brackets is a mention or a link.
    live: all.flatMap((it) => [...it.text.matchAll(/<([^|>]*)/g)].map(([, target]) => target)),
  };
}

function teams({ body }) {
  const { type, attachments: [{ contentType, content: card }] = [{}] } = JSON.parse(body);
  const isCard =
    contentType === 'application/vnd.microsoft.card.adaptive' && card.type === 'AdaptiveCard';
  if (type !== 'message' || !isCard || Number(card.version) > 1.4) return refuse('Bad card');
  if (body.length * 2 > 28_000) return refuse('Too large', 413);
  return {
    status: 202,
    shown: card.body
      .map(({ inlines = [], text }) => text ?? inlines.map((it) => it.text).join(''))
      .join('\n'),
    // A TextBlock is read as Markdown, and only an entity mentions anyone.
    live: [
      ...card.body.filter((it) => it.type === 'TextBlock').map((it) => it.text),
      ...(card.msteams?.entities ?? []),
      ...card.actions.map((it) => it.url),
    ],
  };
}

function discord({ body, url }) {
  const { content, embeds, allowed_mentions: allowed } = JSON.parse(body);
  const lengthOf = ({ title = '', description = '', footer }) =>
    title.length + description.length + (footer?.text.length ?? 0);
  const fits = ({ title, description = '', footer }) =>
    title.length <= 256 && description.length <= 4096 && (footer?.text.length ?? 0) <= 2048;
  const total = embeds.reduce((sum, it) => sum + lengthOf(it), 0);
  const isSound =
    content.length <= 2000 && embeds.length <= 10 && total <= 6000 && embeds.every(fits);
  // Unless it is asked to wait, it drops a message without a word.
  if (url.searchParams.get('wait') !== 'true') return { status: 204 };
  if (!isSound) return refuse('{"code": 50035}');
  const markdown = [content, ...embeds.map((it) => it.description ?? '')].join('\n');
  const bare = markdown.replaceAll(/^\*\*(.*)\*\*$/gm, '$1');
  return {
    shown: [bare.replaceAll(/\\(.)/g, '$1'), ...embeds.map((it) => it.footer?.text)].join('\n'),
    live: [
      ...(bare.replaceAll(/\\./g, '').match(/[*_`@<[]|https?:/g) ?? []),
      ...(allowed?.parse.length === 0 ? [] : ['any mention']),
      ...embeds.map((it) => it.url),
    ],
  };
}

function webhook({ body, headers }, secret: string) {
  if (Buffer.byteLength(body) >= 20_000) return refuse('Too large', 413);
  try {
    const event = new Webhook(secret).verify(body, headers);
    const { title, text, age, link } = event.data;
    return { event, id: headers['webhook-id'], shown: [title, text, age].join('\n'), live: [link] };
  } catch {
    return refuse('Bad signature', 401);
  }
}

const SERVICES = { slack, teams, discord, webhook };
/** The least time between two messages, less a little for the clock. */
const RATES = { slack: 950, teams: 230, discord: 380, webhook: 0 };

/**
 * `received` has each message that was accepted: the text that people would see, and all in it that
 * would be `live` as a link, a mention or markup. `trouble` answers in its place while it is set.
 */
export async function startService(kind: keyof typeof SERVICES, start = startSite) {
  let lastAt = 0;
  const site = await start((request, response) => {
    if (service.trouble) return service.trouble(request, response);
    if (Date.now() - lastAt < RATES[kind]) service.overRate += 1;
    lastAt = Date.now();
    const { status = 200, body = 'ok', ...message } = SERVICES[kind](request, service.secret);
    if (message.shown) service.received.push(message);
    return { status, body };
  });
  const service = {
    url: `${site.url}/hooks/T0KEN-in-the-path`,
    requests: site.requests,
    received: [],
    /** How many requests came sooner than the service allows. */
    overRate: 0,
    secret: '',
    trouble: undefined,
    close: site.close,
    types: () => service.received.map(({ event }) => event.type),
    texts: () => service.received.map(({ event }) => event.data.text),
  };
  return service;
}
