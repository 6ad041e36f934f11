// Where the page starts: it opens the screen that its address names.

import { openedPath, openedTv, root, tvPath, urlOf } from "./net/urls.js";
import { byId } from "./parts/dom.js";
import { HomeScreen } from "./screens/home.js";

if (root.origin !== location.origin) {
  location.replace(
    urlOf((openedTv ? tvPath(openedPath) : openedPath) + location.search + location.hash),
  );
} else if (byId("too-old").hidden) {
  new HomeScreen().open(openedPath);
}
