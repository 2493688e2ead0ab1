import { addressPart, fromAddress } from '../../long-address.ts';

/** Where the person was going before they had to sign in. Never another site. */
export function nextPage(): string {
  const next = fromAddress('next') ?? '/';
  return /^\/(?![/\\])\S*$/.test(next) ? next : '/';
}

export function withNext(path: string, next = nextPage()): string {
  return next === '/' ? path : path + addressPart('next', next);
}

/** Where an emailed link or a provider sends the browser back to. */
export function returnAddress(path: string, next = nextPage()): string {
  // This one goes to a server whole, so a page whose address is too long opens without its details.
  const fits = addressPart('next', next).startsWith('?');
  return location.origin + withNext(path, fits ? next : next.replace(/[?#].*/, ''));
}
