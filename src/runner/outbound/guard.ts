import dns, { type LookupAddress } from 'node:dns';
import { STATUS_CODES } from 'node:http';
import net, { type LookupFunction } from 'node:net';
import { unescape } from 'node:querystring';
import { Agent, fetch, type Headers, type Response } from 'undici';
import { formatBytes } from '../../model/format.ts';
import { mayContact } from './addresses.ts';
import { asFailure, OutsideFailure } from './failure.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface OutboundRequest {
  url: string;
  /** They go only to the origin of `url`. */
  headers?: Record<string, string>;
  /** Makes it a POST, which follows no redirect. */
  body?: string;
  maxBytes: number;
  signal: AbortSignal;
}

export interface OutboundAnswer {
  status: number;
  headers: Headers;
  body: Buffer;
  /** Where it came from in the end. */
  url: URL;
}

export function describeStatus({ status, url }: OutboundAnswer): string {
  return `${url.host} answered ${status}${STATUS_CODES[status] ? ` (${STATUS_CODES[status]})` : ''}.`;
}

export function parseAddress(url: string, base?: URL): URL {
  if (!URL.canParse(url, base)) throw new OutsideFailure('The address is not a valid one.');
  return new URL(url, base);
}

/**
 * The only way out to an address that a member gave. It checks the very address that each
 * connection is made to, so neither a redirect nor a change of DNS gets round it.
 */
export class Guard {
  readonly #allowed: string[];
  readonly #resolve: (host: string) => Promise<LookupAddress[]>;
  readonly #agent: Agent;

  constructor(
    allowed: string[],
    resolve = (host: string): Promise<LookupAddress[]> => dns.promises.lookup(host, { all: true }),
  ) {
    this.#allowed = allowed;
    this.#resolve = resolve;
    this.#agent = new Agent({ connect: { lookup: this.#lookup, autoSelectFamily: true } });
  }

  /** For a protocol other than HTTP. */
  connect(host: string, port: number): net.Socket {
    const bare = this.#checkLiteral(host);
    return net.connect({ host: bare, port, lookup: this.#lookup, autoSelectFamily: true });
  }

  /** Answers whatever the status. Throws an `OutsideFailure`. */
  async request({
    headers,
    body,
    maxBytes,
    signal,
    ...first
  }: OutboundRequest): Promise<OutboundAnswer> {
    let url = parseAddress(first.url);
    const { origin } = url;
    const own = { ...loginOf(url), ...headers };
    try {
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        if (!/^https?:$/.test(url.protocol))
          throw new OutsideFailure('It leads to no web address.');
        this.#checkLiteral(url.hostname);
        const response = await fetch(url.origin + url.pathname + url.search, {
          method: body === undefined ? 'GET' : 'POST',
          headers: url.origin === origin ? own : {},
          body,
          signal,
          redirect: 'manual',
          dispatcher: this.#agent,
        });
        const { status } = response;
        const location = REDIRECTS.includes(status) && response.headers.get('location');
        if (!location || body !== undefined) {
          return {
            status,
            url,
            headers: response.headers,
            body: await read(response, url, maxBytes),
          };
        }
        await response.body?.cancel();
        url = parseAddress(location, url);
      }
    } catch (error) {
      throw asFailure(error, url.host);
    }
    throw new OutsideFailure(`${url.host} redirects more than ${MAX_REDIRECTS} times.`);
  }

  readonly #lookup: LookupFunction = (host, _options, done) => {
    this.#resolve(host)
      .then((found) => this.#permitted(host, found))
      .then(
        (addresses) => done(null, addresses),
        (error: Error) => done(error, []),
      );
  };

  /** An address is never looked up, so it is checked apart. Gives the host without brackets. */
  #checkLiteral(host: string): string {
    const address = host.replace(/^\[|\]$/g, '');
    if (net.isIP(address)) this.#permitted(address, [{ address, family: net.isIP(address) }]);
    return address;
  }

  #permitted(host: string, found: LookupAddress[]): LookupAddress[] {
    const permitted = found.filter(({ address }) => mayContact(host, address, this.#allowed));
    if (permitted.length > 0) return permitted;
    throw new OutsideFailure(
      `${host} is on a private network, which Tallywall contacts only if its operator lists it in OUTBOUND_ALLOW.`,
    );
  }
}

function loginOf({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  return { authorization: `Basic ${login}` };
}

async function read(response: Response, { host }: URL, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooMuchFrom(host, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function tooMuchFrom(host: string, maxBytes: number): OutsideFailure {
  return new OutsideFailure(`${host} sent more than the limit of ${formatBytes(maxBytes)}.`);
}
