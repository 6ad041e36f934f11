// The dialog in which a racer chooses its name, character and colour.

import { wellFormed } from "../core/formatting.js";
import { CHARACTERS } from "../drawing/characters.js";
import { avatar, poseOf } from "./avatar.js";
import { element } from "./dom.js";
import { closeDialog, openDialog } from "./notices.js";
import { loadForm } from "./settings_form.js";

/** @param {import("../net/connection.js").Connection} connection */
export async function offerProfile(connection) {
  const { colours } = await loadForm();
  const { own } = connection.state;
  if (!own) return;
  const looks = { colour: own.colour ?? 0, character: own.character ?? 0 };
  const name = element("input", { id: "new-name", value: own.name, maxLength: 64 });
  const characters = choices(
    "Character",
    "character",
    CHARACTERS.map((each) => each.name),
  );
  const swatches = choices("Colour", "colour", colours);

  /** @param {string} legend @param {"colour" | "character"} part @param {string[]} names */
  function choices(legend, part, names) {
    const labels = names.map((ariaLabel, n) => {
      const radio = element("input", { type: "radio", name: part, ariaLabel });
      radio.checked = n === looks[part];
      radio.onchange = () => {
        looks[part] = n;
        draw();
      };
      return element("label", {}, radio, element("span"));
    });
    const set = element(
      "fieldset",
      { className: "looks" },
      element("legend", {}, legend),
      ...labels,
    );
    return { set, pictures: [...set.querySelectorAll("span")] };
  }

  function draw() {
    characters.pictures.forEach((picture, character) => {
      const mood = character === looks.character ? "happy" : undefined;
      picture.replaceChildren(avatar({ ...looks, character }, mood, 160));
    });
    swatches.pictures.forEach((picture, colour) => {
      picture.style.background = poseOf({ colour }).colour;
    });
  }

  const done = element("button", { className: "primary wide" }, "That's me");
  const form = element(
    "form",
    { className: "form" },
    ...[characters.set, swatches.set],
    element("div", {}, element("label", { htmlFor: name.id }, "Your name"), name),
    element("div", { className: "last row" }, done),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = wellFormed(name.value).trim();
    connection.changeProfile({ ...looks, name: typed && typed !== own.name ? typed : undefined });
    closeDialog();
  };
  draw();
  openDialog("Who are you?", form);
}
