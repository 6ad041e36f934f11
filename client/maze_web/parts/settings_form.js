// A room's settings as a form. The server says which there are, and what to offer for each.

import { fetchJson } from "../net/api.js";
import { box, button, checkbox, element, labelled, setShown } from "./dom.js";

/**
 * @import { Failure, Settings } from "../core/messages.js"
 * @typedef {Settings[string]} Value
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {Value} default
 * @property {[Value, string][]} choices A switch has none.
 * @property {string} example Of any other value that may be typed.
 * @property {boolean} main
 * @property {string[]} hidden_by The settings that leave it no use while they are on.
 * @typedef {object} Form
 * @property {Field[]} fields
 * @property {{name: string, settings: Settings, description: string}[]} presets
 * @property {string[]} phrases
 * @property {string[]} reactions
 * @property {string[]} colours
 */

/** @type {Form | null} */
let loaded = null;

export async function loadForm() {
  loaded ??= /** @type {Form} */ (await fetchJson(new URL("../form.json", import.meta.url).href));
  return loaded;
}

/** A setting with several values, and perhaps a field for any other. */
class Menu {
  /** @param {Field} field @param {Value} value */
  constructor(field, value) {
    this.field = field;
    this.before = value;
    this.select = element("select");
    for (const [, words] of field.choices) this.select.add(new Option(words));
    if (field.example) this.select.add(new Option("Other…"));
    this.input = element("input", {
      placeholder: field.example,
      ariaLabel: `Other ${field.label}`,
    });
    this.element = labelled(field.label, this.select);
    this.element.append(this.input);
    this.select.onchange = () => {
      this.input.hidden = this.select.selectedIndex < field.choices.length;
      this.input.focus();
    };
    this.value = value;
  }

  /** What was typed goes as it is, and the server reads it. @returns {Value} */
  get value() {
    if (this.input.hidden) return this.field.choices[this.select.selectedIndex][0];
    const text = this.input.value.trim();
    return text === String(this.before) ? this.before : text || null;
  }

  set value(value) {
    const index = this.field.choices.findIndex(([choice]) => choice === value);
    this.select.selectedIndex = index < 0 ? this.field.choices.length : index;
    this.input.hidden = index >= 0;
    this.input.value = index < 0 ? String(value) : "";
  }
}

/** A setting that is on or off. */
class Switch {
  /** @param {Field} field @param {Value} value */
  constructor(field, value) {
    this.field = field;
    this.before = Boolean(value);
    /** @type {Value} */
    this.value = this.before;
    this.element = checkbox(field.label, this.before, (on) => {
      this.value = on;
    });
  }
}

/** It shows only the settings that have a use, and submits only those that were changed. */
export class SettingsForm {
  #menus;
  #switches;
  #error = element("p", { className: "error", role: "alert", hidden: true });
  #more = element("details", {}, element("summary", {}, "More options"));
  #presets = box("presets");
  /** @type {Settings} A preset's values are sent even if they look unchanged, as beside a file. */
  #preset = {};

  /**
   * @param {Form} form @param {Settings} present
   * @param {string} action The label of its button.
   * @param {(changed: Settings) => void} submit
   */
  constructor(form, present, action, submit) {
    /** @param {Field} field */
    const before = (field) => present[field.name] ?? field.default;
    const menus = form.fields.filter(({ choices }) => choices.length);
    const switches = form.fields.filter(({ choices }) => !choices.length);
    this.#menus = menus.map((field) => new Menu(field, before(field)));
    this.#switches = switches.map((field) => new Switch(field, before(field)));
    this.#presets.append(...form.presets.map((preset) => this.#presetButton(preset)));
    this.#more.append(this.#group(false));
    const go = element("button", { className: "primary wide" }, action);
    this.element = element(
      "form",
      { className: "settings-form form" },
      this.#presets,
      this.#group(true),
      box("fields", ...this.#switches.map((each) => each.element)),
      this.#more,
      box("last", this.#error, box("row", go)),
    );
    this.element.onchange = () => this.#hideUseless(form);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      submit(this.#changes());
    };
    this.#hideUseless(form);
  }

  get isOpen() {
    return this.element.isConnected;
  }

  /** @param {Failure} failure */
  showRefusal({ message, option }) {
    this.#error.textContent = message;
    this.#error.hidden = false;
    const menu = this.#menus.find(({ field }) => field.name === option);
    if (!menu) return;
    this.#more.open ||= !menu.field.main;
    (menu.input.hidden ? menu.select : menu.input).focus();
    menu.element.scrollIntoView({ block: "center" });
  }

  #changes() {
    const changed = [...this.#menus, ...this.#switches]
      .filter((control) => !control.element.hidden)
      .filter(({ field, value, before }) => value !== before || field.name in this.#preset);
    return Object.fromEntries(changed.map(({ field, value }) => [field.name, value]));
  }

  /** @param {Form} form */
  #hideUseless(form) {
    const controls = [...this.#menus, ...this.#switches];
    const on = controls.filter(({ value }) => value).map(({ field }) => field.name);
    /** @param {Field} field */
    const isUseless = (field) => field.hidden_by.some((name) => on.includes(name));
    for (const control of controls) {
      setShown(control.element, !isUseless(control.field));
    }
    const preset = form.fields.filter(({ name }) => name in form.presets[0].settings);
    setShown(this.#presets, !preset.some(isUseless));
  }

  /** @param {boolean} main */
  #group(main) {
    const chosen = this.#menus.filter(({ field }) => field.main === main);
    return box("fields", ...chosen.map((menu) => menu.element));
  }

  /** @param {Form["presets"][number]} preset */
  #presetButton({ name, settings, description }) {
    const choice = button(name, () => {
      this.#preset = settings;
      for (const other of this.#presets.children) other.ariaPressed = String(other === choice);
      for (const menu of this.#menus) {
        if (menu.field.name in settings) menu.value = settings[menu.field.name];
      }
    });
    choice.append(element("small", {}, description));
    return choice;
  }
}
