// A room's settings as a form. The server says which there are, and what to offer for each.

import { fetchJson } from "../net/api.js";
import { button, checkbox, element } from "./dom.js";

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

class Control {
  /** @param {Field} field @param {Value} value */
  constructor(field, value) {
    this.field = field;
    this.before = value;
    this.select = element("select", { id: `setting-${field.name}` });
    for (const [, words] of field.choices) this.select.add(new Option(words));
    if (field.example) this.select.add(new Option("Other…"));
    this.input = element("input", {
      placeholder: field.example,
      ariaLabel: `Other ${field.label}`,
    });
    const label = element("label", { htmlFor: this.select.id }, field.label);
    this.element = element("div", {}, label, this.select, this.input);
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

export class SettingsForm {
  #controls;
  #error = element("p", { className: "error", role: "alert", hidden: true });
  #more = element("details", {}, element("summary", {}, "More options"));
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
    this.#controls = menus.map((field) => new Control(field, before(field)));
    /** @type {Settings} */
    const switched = {};
    const switches = form.fields
      .filter(({ choices }) => !choices.length)
      .map((field) =>
        checkbox(field.label, Boolean(before(field)), (on) => {
          switched[field.name] = on;
        }),
      );
    this.#more.append(this.#group(false));
    const go = element("button", { className: "primary wide" }, action);
    this.element = element(
      "form",
      { className: "form" },
      this.#presets(form),
      this.#group(true),
      element("div", { className: "fields" }, ...switches),
      this.#more,
      element("div", { className: "last" }, this.#error, element("div", { className: "row" }, go)),
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const changed = this.#controls.filter(
        ({ field, value, before }) => value !== before || field.name in this.#preset,
      );
      const settings = Object.fromEntries(changed.map(({ field, value }) => [field.name, value]));
      submit({ ...settings, ...switched });
    };
  }

  get isOpen() {
    return Boolean(this.element.closest("dialog")?.open);
  }

  /** @param {Failure} failure */
  showRefusal({ message, option }) {
    this.#error.textContent = message;
    this.#error.hidden = false;
    const control = this.#controls.find(({ field }) => field.name === option);
    if (!control) return;
    this.#more.open ||= !control.field.main;
    (control.input.hidden ? control.select : control.input).focus();
    control.element.scrollIntoView({ block: "center" });
  }

  /** @param {boolean} main */
  #group(main) {
    const chosen = this.#controls.filter(({ field }) => field.main === main);
    return element("div", { className: "fields" }, ...chosen.map((control) => control.element));
  }

  /** @param {Form} form */
  #presets(form) {
    const buttons = form.presets.map(({ name, settings, description }) => {
      const choice = button(name, () => {
        this.#preset = settings;
        for (const other of buttons) other.ariaPressed = String(other === choice);
        for (const control of this.#controls) {
          if (control.field.name in settings) control.value = settings[control.field.name];
        }
      });
      choice.append(element("small", {}, description));
      return choice;
    });
    return element("div", { className: "presets" }, ...buttons);
  }
}
