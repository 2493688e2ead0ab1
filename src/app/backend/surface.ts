const link = /^\/(share|embed)\/([^/]*)\/?$/.exec(location.pathname);

/** Set when this page is a share link's. */
export const visit = link ? { token: link[2] ?? '', isEmbed: link[1] === 'embed' } : undefined;

/** Whether this page is a wall screen rather than the app. */
export const isWall = /^\/wall\/?$/.test(location.pathname);

/** Whether this visit begins on a board or a dataset. */
export const showsRows = /^\/(boards|datasets)\//.test(location.pathname);
