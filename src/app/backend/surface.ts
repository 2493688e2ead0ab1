/** Whether this page is a wall screen rather than the app. */
export const isWall = /^\/wall\/?$/.test(location.pathname);
