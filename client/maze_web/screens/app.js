// Which screen is open, and what the page's address leads to. All but the first load when needed.

import { seatKey, tab } from "../net/storage.js";
import { inCluster, openedTv, openedUrl, showPath, tvPath } from "../net/urls.js";
import { HomeScreen } from "./home.js";

/** Ask for all the other modules at once, so that no import waits for another. */
function preload() {
  const { content } = /** @type {HTMLTemplateElement} */ (document.head.querySelector("template"));
  for (const link of content.querySelectorAll("link")) {
    link.href = new URL(link.getAttribute("href") ?? "", openedUrl).href;
  }
  document.head.append(content);
}

/** One screen is open at a time. */
export class App {
  /** @type {HomeScreen | null} */
  #home = null;
  #screen = new AbortController();

  constructor() {
    addEventListener("pointerdown", preload, { once: true });
    addEventListener("keydown", preload, { once: true });
  }

  /** Close the screen that is open. Returns the signal for the next. */
  nextScreen() {
    this.#screen.abort();
    this.#screen = new AbortController();
    this.#home = null;
    return this.#screen.signal;
  }

  /** If it is open already, what has been typed stays. @param {string} [path] The room that Race joins. */
  showHome(path = this.#home?.path ?? "", complaint = "") {
    const home = this.#home ?? new HomeScreen(this, this.nextScreen());
    this.#home = home;
    showPath(openedTv ? tvPath(path) : path);
    home.show(path, complaint);
    return home;
  }

  /** The first screen, which is opened if need be. */
  get home() {
    return this.#home ?? this.showHome();
  }

  /** Go on with what the address asks for, or else with this tab's seat. @param {string} path */
  open(path) {
    const { hash, search } = location;
    const fragment = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));
    const carried = inCluster && fragment.get("join");
    const secret = fragment.get("player");
    const seat = tab.get(seatKey(path));
    if (fragment.get("password")) tab.set("password", fragment.get("password"));
    if (openedTv) {
      this.load(async (ways) => (await ways.tv()).watchOnTv(this, path, fragment.get("key")));
      return;
    }
    if (path.startsWith("replay/")) {
      this.load((ways) => ways.openReplay(this, path.replace("replay/", "")));
      return;
    }
    this.showHome(path);
    if (hash.startsWith("#players/")) {
      this.load(async (ways) => (await ways.tables()).showPlayer(hash.replace("#players/", "")));
    } else if (carried) {
      this.load((ways) => ways.enterAsCarried(this, path, JSON.parse(carried), secret, search));
    } else if (secret !== null) {
      this.load(async (ways) => (await ways.otherPlayer()).offerPlayer(this, secret));
    } else if (seat) {
      this.load((ways) => ways.enter(this, path, JSON.parse(seat)));
    }
  }

  /** Load the rest of the page, and then act. @param {(ways: typeof import("./ways_in.js")) => unknown} action */
  async load(action) {
    const askedOn = this.#screen;
    preload();
    try {
      const ways = await import("./ways_in.js");
      if (askedOn === this.#screen) await action(ways); // or else a room has opened meanwhile
    } catch (error) {
      const why = "The rest of the page did not load. Check your connection, and reload.";
      this.showHome(undefined, why);
      if (!(error instanceof TypeError)) throw error;
    }
  }
}
