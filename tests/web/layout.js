// What is wrong with the layout of the screen, or of its dialog. The test runs this in the page.

window.layoutFaults = (mustShowAll) => {
  const LEAST_TEXT_PX = 13;
  const SLACK_PX = 1.5;
  const LAID_OVER = ".notices, .stage > canvas, .last, .lanes-track, .podium-faces";
  const CONTROLS = "button, a, input, select, summary";
  const root = document.querySelector("dialog") ?? document.querySelector("main");
  const faults = new Set();
  const named = (node) => `"${(node.textContent || node.className || node.tagName).slice(0, 30)}"`;
  const isShown = (node) => node.checkVisibility() && getComputedStyle(node).clipPath === "none";
  const within = (box, outer) =>
    box.left >= outer.left - SLACK_PX &&
    box.right <= outer.right + SLACK_PX &&
    box.top >= outer.top - SLACK_PX &&
    box.bottom <= outer.bottom + SLACK_PX;
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  /** For each element, the part of the window that its own and outer overflows leave it. */
  const windows = new Map([[document.body, view]]);
  function windowOf(node) {
    if (!windows.has(node)) {
      const outer = windowOf(node.parentElement);
      const { overflowX, display } = getComputedStyle(node);
      const cuts = overflowX !== "visible" && display !== "contents";
      windows.set(node, cuts ? shared(node.getBoundingClientRect(), outer) : outer);
    }
    return windows.get(node);
  }

  function shared(one, other) {
    return {
      left: Math.max(one.left, other.left),
      top: Math.max(one.top, other.top),
      right: Math.min(one.right, other.right),
      bottom: Math.min(one.bottom, other.bottom),
    };
  }

  const boxes = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !isShown(node) || node.closest(".unseen")) continue;
    const style = getComputedStyle(node);
    if (Number.parseFloat(style.fontSize) < LEAST_TEXT_PX) faults.add(`${named(node)} is small`);
    const range = new Range();
    range.selectNodeContents(texts.currentNode);
    const holder = node.closest("button, .racer, .headline, .podium-step, .facts, .stage");
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      const ink = { left, right, top: top + height / 4, bottom: bottom - height / 4 };
      boxes.push({ node, box: shared(ink, windowOf(node)) });
      const mayBeCut = style.textOverflow === "ellipsis" || node.closest(".lanes ol");
      if (holder && !mayBeCut && !within(ink, holder.getBoundingClientRect())) {
        faults.add(`${named(node)} spills out`);
      }
    }
  }
  for (const node of [...root.querySelectorAll(`${CONTROLS}, canvas`)].filter(isShown)) {
    if (node.matches("a:not(.button), fieldset input[type=radio]")) continue;
    boxes.push({ node, box: shared(node.getBoundingClientRect(), windowOf(node)) });
  }

  const hasArea = ({ left, right, top, bottom }) =>
    right - left > SLACK_PX && bottom - top > SLACK_PX;
  const inView = boxes.filter(({ node, box }) => hasArea(box) && !node.closest(LAID_OVER));
  inView.forEach((one, index) => {
    for (const other of inView.slice(index + 1)) {
      if (!hasArea(shared(one.box, other.box))) continue;
      if (one.node.contains(other.node) || other.node.contains(one.node)) continue;
      faults.add(`${named(one.node)} overlaps ${named(other.node)}`);
    }
  });

  const all = [document.documentElement, root, ...root.querySelectorAll("*")];
  const mayScrollSideways = (node) => node.matches(".race .standings");
  for (const node of all.filter((each) => each.scrollWidth > each.clientWidth + SLACK_PX)) {
    const scrolls = node === all[0] || node === root || getComputedStyle(node).overflowX === "auto";
    if (scrolls && !mayScrollSideways(node)) faults.add(`${named(node)} is too wide`);
  }

  for (const node of [...root.querySelectorAll(`.racer, ${CONTROLS}`)].filter(isShown)) {
    if (!mustShowAll) node.scrollIntoView({ block: "center", inline: "center" });
    const box = node.getClientRects()[0];
    const x = (box.left + box.right) / 2;
    const ends = [box.top + SLACK_PX * 2, box.bottom - SLACK_PX * 2];
    if (!ends.every((y) => node.contains(document.elementFromPoint(x, y)))) {
      faults.add(`${named(node)} cannot be reached`);
    }
  }
  for (const node of all.filter((each) => each.scrollTop || each.scrollLeft)) {
    const { overflowX, overflowY } = getComputedStyle(node);
    const overflow = node.scrollTop ? overflowY : overflowX;
    if (overflow === "hidden") faults.add(`${named(node)} hides some of itself`);
    node.scrollTo(0, 0);
  }
  return [...faults];
};
