import type { Context } from '../backend/context.ts';
import type { AuthService } from './auth-service.ts';

/**
 * Lite lets a link lead to any port of the loopback address, and to only one of this server's
 * addresses on the network. A link carries a session, so it may lead to this server and no other.
 */
export function keepRedirectsHome(service: AuthService, { origins, siteUrl }: Context): void {
  service.resolveEmailRedirect = (...candidates) => {
    for (const candidate of candidates) {
      const url = URL.canParse(candidate ?? '') ? new URL(candidate ?? '') : undefined;
      if (url && origins.includes(url.origin)) return url.origin + url.pathname + url.search;
    }
    return siteUrl;
  };
}
