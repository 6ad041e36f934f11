// Finding and making elements. Text only ever goes in as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} action */
export function button(label, action, className = "") {
  return element("button", { type: "button", className, onclick: action }, label);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} changed */
export function checkbox(label, checked, changed) {
  const box = element("input", { type: "checkbox", checked });
  box.onchange = () => changed(box.checked);
  return element("label", { className: "switch" }, box, label);
}

/** Unchanged text is left alone, which saves a layout. @param {Element} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {Record<string, unknown>} shown Whether to show each element, by id. */
export function show(shown) {
  for (const [id, visible] of Object.entries(shown)) {
    if (byId(id).hidden === Boolean(visible)) byId(id).hidden = !visible;
  }
}

/** A control that does not apply keeps its place, so that no other moves into it.
 * @param {Record<string, unknown>} enabled By id. */
export function enable(enabled) {
  for (const [id, on] of Object.entries(enabled)) byId(id).toggleAttribute("disabled", !on);
}

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Fill an element anew, if what it is made from has changed.
 * @param {Element} node @param {unknown} source @param {() => (Node | string)[]} build
 */
export function fill(node, source, build) {
  const key = JSON.stringify(source);
  if (builtFrom.get(node) === key) return;
  builtFrom.set(node, key);
  node.replaceChildren(...build());
}
