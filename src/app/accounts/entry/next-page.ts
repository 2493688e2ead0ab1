/** Where the person was going before they had to sign in. Never another site. */
export function nextPage(): string {
  const next = new URLSearchParams(location.search).get('next') ?? '/';
  return /^\/(?![/\\])\S*$/.test(next) ? next : '/';
}

export function withNext(path: string, next = nextPage()): string {
  return next === '/' ? path : `${path}?${new URLSearchParams({ next }).toString()}`;
}

/** Where an emailed link or a provider sends the browser back to. */
export function returnAddress(path: string, next = nextPage()): string {
  return location.origin + withNext(path, next);
}
