// Addresses on this server, which may be under a proxy's prefix.

const { dataset } = document.documentElement;
const served = new URL(dataset.root ?? "", location.href);

export const openedUrl = location.href;
export const labPath = dataset.lab ?? "";
export const inCluster = Boolean(dataset.server);

/** The server that sent the page. In a cluster, the page's own address may lead to any of them. */
export const root = inCluster ? new URL(`${dataset.server}/`) : served;

/** The page's path on its server, such as "" or "room/ACDEFH", with no punctuation after it. */
export const openedPath =
  location.pathname.slice(served.pathname.length).match(/^(room|replay)\/[\w-]+/)?.[0] ?? "";

export const openedTv = /^(room\/[^/]+\/)?tv\/?$/.test(
  location.pathname.slice(served.pathname.length),
);

/** @param {string} path */
export function urlOf(path) {
  return new URL(path, root).href;
}

/** @param {string} typed A room's code, or a whole link. */
export function roomPath(typed) {
  const inLink = typed.match(/\/room\/([^/?#]+)/)?.[1] ?? "main";
  const code = (typed.includes("/") ? inLink : typed).replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
  return code === "MAIN" ? "" : `room/${encodeURIComponent(code || "-")}`;
}

/** Put a path in the address bar, so that a reload comes back to it. @param {string} path */
export function showPath(path) {
  history.replaceState(history.state, "", urlOf(path));
}

/** @param {string} path A room's. */
export function tvPath(path) {
  return path ? `${path}/tv` : "tv";
}
