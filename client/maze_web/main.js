// Where the page starts: it opens the screen that its address names.

import { openedPath, root, urlOf } from "./net/urls.js";
import { HomeScreen } from "./screens/home.js";
import { loadReplay, ReplayScreen } from "./screens/replay.js";

/** @param {HomeScreen} home @param {string} id */
async function openReplay(home, id) {
  try {
    const screen = new ReplayScreen(id, await loadReplay(id), null, (ghost) => {
      screen.close();
      if (ghost) home.raceAlone({ ghost });
      else home.show("");
    });
  } catch (error) {
    home.show("", `${/** @type {Error} */ (error).message} Check the link, or race instead.`);
  }
}

if (root.origin !== location.origin) {
  location.replace(urlOf(openedPath + location.search + location.hash));
} else if (openedPath.startsWith("replay/")) {
  openReplay(new HomeScreen(), openedPath.replace("replay/", ""));
} else {
  new HomeScreen().open(openedPath);
}
