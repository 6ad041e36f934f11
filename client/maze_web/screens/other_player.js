// Becoming a player from another device, and going back to the one that this browser was.

import { isolated } from "../core/formatting.js";
import { ApiError, fetchJson } from "../net/api.js";
import { become, lookUp, playerSecret, secretsPutAside, shownName } from "../net/identity.js";
import { copyButton } from "../parts/copy.js";
import { answer, ask } from "../parts/dialog.js";
import { element } from "../parts/dom.js";
import { qrCode } from "../parts/invitation.js";
import { notify } from "../parts/notices.js";

/** @typedef {NonNullable<Awaited<ReturnType<typeof lookUp>>>} Known */

/** @param {import("./app.js").App} app @param {string} secret From a `#player=` link. */
export async function offerPlayer(app, secret) {
  try {
    const other = (await lookUp(secret)) ?? (await lookUp(secret.replace(/[.,;:!?)>]+$/, "")));
    if (other) return askToSwitch(other, await lookUp(playerSecret()));
    const why = "This server knows no player by that link, so nothing was changed.";
    app.showHome(undefined, `${why} Check that none of the link is missing.`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status !== 401) app.showHome(undefined, error.message);
    else app.home.askForPassword(error.message, () => offerPlayer(app, secret), true);
  }
}

/** @param {Known} other @param {Known | null} present */
function askToSwitch(other, present) {
  const name = isolated(other.name);
  if (other.secret === present?.secret) return notify(`This browser already races as ${name}.`);
  const presentName = isolated(present?.name ?? shownName());
  const words = present
    ? `This browser races as ${presentName} now. You can switch back under Leaderboard, You.`
    : `This browser has no races here yet${presentName && `, as ${presentName}`}.`;
  const yes = answer(`Race as ${name}`, () => switchTo(other), "primary");
  ask(`Race as ${name}?`, words, yes, answer(presentName ? `Stay as ${presentName}` : "No"));
}

/** @param {Known} other */
function switchTo(other) {
  become(other);
  dispatchEvent(new Event("playerchange"));
  notify(`This browser races as ${isolated(other.name)} from the next room that it joins.`);
}

/** A button for each player that this browser has been before. */
export function waysBack() {
  const row = element("div", { className: "row" });
  for (const secret of secretsPutAside()) {
    lookUp(secret).then(
      (known) => known && row.append(answer(`Switch back to ${known.name}`, () => switchTo(known))),
      () => {},
    );
  }
  return row;
}

/** The link that carries this player to another device. It is made only when it is asked for. */
export function playerLink() {
  const summary = element("summary", {}, "Race as you on another device");
  const details = element("details", {}, summary);
  details.ontoggle = async () => {
    details.replaceChildren(summary);
    if (!details.open) return;
    const box = element("div", { className: "form" });
    details.append(box);
    try {
      // The main room's address is one that other devices can reach, even if this page's is not.
      const [main] = /** @type {{url: string}[]} */ (await fetchJson("api/rooms"));
      const link = `${main.url}#player=${encodeURIComponent(playerSecret())}`;
      const words =
        "Scan this, or give the link to maze-client --player. Anyone who has it can be you.";
      box.append(qrCode(link, "QR code of your player"), element("p", {}, words));
      box.append(copyButton("Copy link", link));
    } catch (error) {
      box.append(/** @type {Error} */ (error).message);
    }
  };
  return details;
}
