// Where the page starts: it opens the screen that its address names.

import { openedPath, openedTv, root, tvPath, urlOf } from "./net/urls.js";
import { ignoreSecondPresses } from "./parts/presses.js";
import { App } from "./screens/app.js";

const isTooOld = document.body.className === "error"; // see old_browser.js

if (root.origin !== location.origin) {
  const path = openedTv ? tvPath(openedPath) : openedPath;
  location.replace(urlOf(path + location.search + location.hash));
} else if (!isTooOld) {
  ignoreSecondPresses();
  addEventListener("hashchange", () => location.reload());
  new App().open(openedPath);
}
