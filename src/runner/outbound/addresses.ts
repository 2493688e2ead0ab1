import net from 'node:net';

/** What does not belong to the public internet. IPv4's also cover `::ffff:…`. */
const NOT_PUBLIC = rangesOf(
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
   192.168.0.0/16 198.18.0.0/15 224.0.0.0/3
   ::/96 64:ff9b::/96 64:ff9b:1::/48 100::/64 2001::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8`.split(
    /\s+/,
  ),
);

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return net.isIPv6(address) ? 'ipv6' : 'ipv4';
}

/** Host names among the entries are passed over. */
function rangesOf(entries: string[]): net.BlockList {
  const ranges = new net.BlockList();
  for (const [address = '', bits] of entries.map((it) => it.split('/'))) {
    if (!net.isIP(address)) continue;
    if (bits) ranges.addSubnet(address, Number(bits), familyOf(address));
    else ranges.addAddress(address, familyOf(address));
  }
  return ranges;
}

/** Whether a host may be contacted at an address. `allowed` has addresses, ranges and host names. */
export function mayContact(host: string, address: string, allowed: string[]): boolean {
  const [bare = ''] = address.split('%');
  if (!net.isIP(bare)) return false;
  const family = familyOf(bare);
  return (
    !NOT_PUBLIC.check(bare, family) ||
    rangesOf(allowed).check(bare, family) ||
    allowed.some((entry) => entry.toLowerCase() === host.toLowerCase().replace(/\.$/, ''))
  );
}
