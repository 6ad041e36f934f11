// A room's settings as a form. The server says which there are, and what to offer for each.

import { describeSettings } from "../core/lobby_text.js";
import { fetchJson } from "../net/api.js";
import { button, checkbox, element } from "./dom.js";

/**
 * @import { Settings } from "../core/messages.js"
 * @typedef {Settings[string]} Value
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {Value} default
 * @property {[Value, string][]} choices
 * @property {string} typed If any other value may be typed, an example of one.
 * @property {boolean} numeric
 * @property {boolean} main
 * @typedef {object} Form
 * @property {Field[]} fields
 * @property {Record<string, Settings>} presets
 * @property {Record<string, string>} switches
 * @property {string[]} course
 * @property {string[]} sizes
 * @property {string[]} phrases
 */

/** @type {Form | null} */
let loaded = null;

export async function loadForm() {
  loaded ??= /** @type {Form} */ (await fetchJson("static/form.json"));
  return loaded;
}

class Control {
  /** @param {Field} field @param {Value} value */
  constructor(field, value) {
    this.field = field;
    this.select = element("select", { id: `setting-${field.name}` });
    for (const [, words] of field.choices) this.select.add(new Option(words));
    if (field.typed) this.select.add(new Option("Other…"));
    this.input = element("input", { placeholder: field.typed, ariaLabel: `Other ${field.label}` });
    const label = element("label", { htmlFor: this.select.id }, field.label);
    this.element = element("div", {}, label, this.select, this.input);
    this.select.onchange = () => {
      this.input.hidden = this.select.selectedIndex < field.choices.length;
      this.input.focus();
    };
    this.value = value;
  }

  /** @returns {Value} */
  get value() {
    const { choices, numeric, name } = this.field;
    if (this.input.hidden) return choices[this.select.selectedIndex][0];
    const text = this.input.value.trim();
    if (!text) return null;
    // A seed can be too large for a number. What is no number goes as it is, to be refused.
    const number = Number(text.replace(",", "."));
    return numeric && name !== "seed" && Number.isFinite(number) ? number : text;
  }

  set value(value) {
    const index = this.field.choices.findIndex(([choice]) => choice === value);
    this.select.selectedIndex = index < 0 ? this.field.choices.length : index;
    this.input.hidden = index >= 0;
    this.input.value = index < 0 ? String(value) : "";
  }
}

/**
 * @param {Form} form
 * @param {Settings} present
 * @param {string} action The label of its button.
 * @param {(changed: Settings, complain: (sentence: string) => void) => void} submit
 */
export function settingsForm(form, present, action, submit) {
  /** @param {Field} field */
  const before = (field) => present[field.name] ?? field.default;
  const controls = form.fields.map((field) => new Control(field, before(field)));
  /** @param {boolean} main */
  const group = (main) => {
    const chosen = controls.filter(({ field }) => field.main === main);
    return element("div", { className: "fields" }, ...chosen.map((control) => control.element));
  };
  const error = element("p", { className: "error", role: "alert", hidden: true });
  /** @type {Settings} A preset's values are sent even if they look unchanged, as beside a file. */
  let preset = {};
  const presets = Object.entries(form.presets).map(([name, settings]) => {
    const choice = button(name, () => {
      preset = settings;
      for (const other of presets) other.ariaPressed = String(other === choice);
      for (const control of controls) {
        if (control.field.name in settings) control.value = settings[control.field.name];
      }
    });
    choice.append(element("small", {}, describeSettings(settings).join(", ")));
    return choice;
  });
  /** @type {Settings} */
  const switched = {};
  const switches = Object.entries(form.switches).map(([name, label]) =>
    checkbox(label, Boolean(present[name] ?? name === "chat"), (on) => {
      switched[name] = on;
    }),
  );
  const made = element(
    "form",
    { className: "form" },
    element("div", { className: "presets" }, ...presets),
    group(true),
    element("div", { className: "fields" }, ...switches),
    element("details", {}, element("summary", {}, "More options"), group(false)),
    error,
    element(
      "div",
      { className: "row last" },
      element("button", { className: "primary wide" }, action),
    ),
  );
  made.onsubmit = (event) => {
    event.preventDefault();
    const changed = controls.filter(
      ({ field, value }) => value !== before(field) || field.name in preset,
    );
    const settings = Object.fromEntries(changed.map(({ field, value }) => [field.name, value]));
    // The daily course goes with `daily`, so changes that drop it carry what the form showed.
    const drops = present.daily && ["daily", ...form.course].some((name) => name in settings);
    if (drops && (settings.ghost || "best") === "best") {
      const shown = ["fog", "gems", "speed"];
      if (!settings.maze) shown.push("algorithm", "loops");
      if (!settings.maze && !settings.micromouse) shown.push("size");
      for (const name of shown) settings[name] ??= present[name];
    }
    submit({ ...settings, ...switched }, (why) => {
      error.textContent = withLabels(why);
      error.hidden = false;
      error.scrollIntoView({ block: "center" });
    });
  };
  return made;
}

/** The server names a setting by its flag. @param {string} sentence */
export function withLabels(sentence) {
  return sentence.replace(/--([a-z-]+)/g, (_, flag) => {
    return loaded?.fields.find(({ name }) => name === flag.replace("-", "_"))?.label ?? flag;
  });
}
