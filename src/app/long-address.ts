/** Servers, proxies and static hosts refuse long addresses, some from 8 kB on. */
const MAX_QUERY_LENGTH = 2000;

/** `?name=value`, or `#name=value` if that is long, since a fragment never leaves the browser. */
export function addressPart(name: string, value: string): string {
  const part = new URLSearchParams({ [name]: value }).toString();
  return (part.length > MAX_QUERY_LENGTH ? '#' : '?') + part;
}

/** What `addressPart` put in the page's address. */
export function fromAddress(name: string): string | null {
  const read = (part: string): string | null => new URLSearchParams(part.slice(1)).get(name);
  return read(location.hash) ?? read(location.search);
}
