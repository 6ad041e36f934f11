// Addresses on this server, which may be under a proxy's prefix.

const served = new URL("../../", import.meta.url);
const inCluster = document.documentElement.dataset.server;

/** The server that sent the page. In a cluster, the page's own address may lead to any of them. */
export const root = inCluster ? new URL(`${inCluster}/`) : served;

/** The page's path on its server, such as "" or "room/ACDEFH". */
export const openedPath = location.pathname.slice(served.pathname.length);

/** @param {string} path */
export function urlOf(path) {
  return new URL(path, root).href;
}

/** @param {string} code */
export function roomPath(code) {
  return code === "main" ? "" : `room/${encodeURIComponent(code)}`;
}

/** Put a path in the address bar, so that a reload comes back to it. @param {string} path */
export function showPath(path) {
  history.replaceState(null, "", urlOf(path));
}
