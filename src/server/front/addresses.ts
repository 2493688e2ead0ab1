import type { IncomingMessage } from 'node:http';
import net from 'node:net';
import os from 'node:os';

const WILDCARDS = ['0.0.0.0', '::'];

export function isLoopback(address: string): boolean {
  return /^(localhost$|::1$|(::ffff:)?127\.)/.test(address);
}

export interface Addresses {
  local: string;
  /** Where other machines can open the app. */
  network: string[];
  /** Also the names by which a browser may know this machine. */
  all: string[];
}

export function addressesOf(host: string, port: number): Addresses {
  const origin = (name: string): string =>
    new URL(`http://${net.isIPv6(name) ? `[${name}]` : name}:${port}`).origin;
  const isWildcard = WILDCARDS.includes(host);
  const interfaces = Object.values(os.networkInterfaces())
    .flatMap((entries) => entries ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);

  const local = origin(isWildcard ? '127.0.0.1' : host);
  const network = isWildcard ? interfaces.map(origin) : [];
  const names = ['localhost', os.hostname(), `${os.hostname()}.local`].map(origin);
  return { local, network, all: [local, ...network, ...names] };
}

/** Each declared proxy appends the address that it saw. Anything before those is the client's word. */
export function clientAddress(request: IncomingMessage, trustedProxies: number): string {
  const forwarded = String(request.headers['x-forwarded-for'] ?? '').split(',');
  const chain = [...forwarded, request.socket.remoteAddress ?? ''].map((entry) => entry.trim());
  const known = chain.filter(Boolean);
  return known.at(-1 - trustedProxies) ?? known[0] ?? 'unknown';
}
