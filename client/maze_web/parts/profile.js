// The form in which a racer chooses its name, character and colour.

import { wellFormed } from "../core/formatting.js";
import { CHARACTERS } from "../drawing/characters.js";
import { avatar, poseOf } from "./avatar.js";
import { box, element, labelled } from "./dom.js";

/** @typedef {{name?: string, colour: number, character: number}} Chosen */

/** It shows every character in the colour that is picked. */
export class ProfileForm {
  #own;
  #looks;
  #name;
  #faces = CHARACTERS.map(() => element("span"));

  /**
   * @param {import("../core/messages.js").Player} own @param {string[]} colours Their names.
   * @param {() => void} done
   */
  constructor(own, colours, done) {
    this.#own = own;
    this.#looks = { colour: own.colour ?? 0, character: own.character ?? 0 };
    this.#name = element("input", { value: own.name, maxLength: 64 });
    const swatches = colours.map((_, colour) => {
      const swatch = element("span");
      swatch.style.background = poseOf({ colour }).colour;
      return swatch;
    });
    const characters = CHARACTERS.map(({ name }) => name);
    this.element = element(
      "form",
      { className: "profile form" },
      this.#choices("Character", "character", characters, this.#faces),
      this.#choices("Colour", "colour", colours, swatches),
      labelled("Your name", this.#name),
      box("last row", element("button", { className: "primary wide" }, "That's me")),
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      done();
    };
    this.#drawFaces();
  }

  /** Null if nothing was changed. The name is there only if it was typed. @returns {Chosen | null} */
  get chosen() {
    const typed = wellFormed(this.#name.value).trim();
    const name = typed && typed !== this.#own.name ? typed : undefined;
    const { colour, character } = this.#looks;
    const hasNewLooks = colour !== this.#own.colour || character !== this.#own.character;
    return name || hasNewLooks ? { name, colour, character } : null;
  }

  /**
   * @param {string} legend @param {"colour" | "character"} part
   * @param {string[]} names @param {HTMLElement[]} pictures
   */
  #choices(legend, part, names, pictures) {
    const labels = names.map((ariaLabel, n) => {
      const checked = n === this.#looks[part];
      const radio = element("input", { type: "radio", name: part, ariaLabel, checked });
      radio.onchange = () => {
        this.#looks[part] = n;
        this.#drawFaces();
      };
      return element("label", {}, radio, pictures[n]);
    });
    return element("fieldset", {}, element("legend", {}, legend), ...labels);
  }

  #drawFaces() {
    this.#faces.forEach((face, character) => {
      const mood = character === this.#looks.character ? "happy" : undefined;
      face.replaceChildren(avatar({ ...this.#looks, character }, mood, 160));
    });
  }
}
