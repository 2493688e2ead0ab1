import type { MiddlewareHandler } from 'hono';

/** Lite serves an uploaded page or SVG inline, where its scripts would run as this site. */
export const inertDownloads: MiddlewareHandler = async (c, next) => {
  await next();
  c.header('content-security-policy', "sandbox; default-src 'none'; style-src 'unsafe-inline'");
  const name = c.req.query('download');
  if (name === undefined) return;
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  c.header('content-disposition', name ? `attachment; filename*=UTF-8''${encoded}` : 'attachment');
};
