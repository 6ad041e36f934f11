// Making elements. Text only ever goes in as text.

/** Only the lab's pages, which are written out in HTML, look elements up. @param {string} id */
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

/** @param {string} className @param {(Node | string)[]} children */
export function box(className, ...children) {
  return element("div", { className }, ...children);
}

/** @param {string} label @param {() => void} action */
export function button(label, action, className = "") {
  return element("button", { type: "button", className, onclick: action }, label);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} changed */
export function checkbox(label, checked, changed) {
  const input = element("input", { type: "checkbox", checked });
  input.onchange = () => changed(input.checked);
  return element("label", { className: "switch" }, input, label);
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

/** @param {HTMLElement} node @param {unknown} isShown */
export function setShown(node, isShown) {
  if (node.hidden === Boolean(isShown)) node.hidden = !isShown;
}

let labels = 0;

/** A field with its label above it. @param {string} words @param {HTMLElement} field */
export function labelled(words, field) {
  labels += 1;
  field.id = `field-${labels}`;
  return element("div", {}, element("label", { htmlFor: field.id }, words), field);
}

/** Put a node in the page until the signal is aborted. @param {Element} node @param {AbortSignal} signal */
export function mount(node, signal) {
  document.body.prepend(node);
  signal.addEventListener("abort", () => node.remove());
}

/** A controller that is also aborted when the signal is. @param {AbortSignal} signal */
export function within(signal) {
  const inner = new AbortController();
  signal.addEventListener("abort", () => inner.abort(), { signal: inner.signal });
  return inner;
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

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}
