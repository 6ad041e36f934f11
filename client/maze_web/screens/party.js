// A party's controls: the next round's card, the choice of finale, more time, and the lantern.

import { isolated, secondsLeft } from "../core/formatting.js";
import { ranking } from "../core/ranking.js";
import { button, byId, element, fill, setText, show } from "../parts/dom.js";

/**
 * @param {import("../net/connection.js").Connection} connection
 * @param {number | null} chosen The racer that is followed.
 * @param {number} nowMs
 */
export function drawParty(connection, chosen, nowMs) {
  const { state } = connection;
  const { lobby, racing, race, own } = state;
  const { round, choices = [], settings } = lobby;
  const choosing = !racing && state.id !== null && lobby.chooser === state.id;
  const needsWords = lobby.show_round;
  const behind =
    racing && race && own?.lantern ? ranking(state, race).map(({ player }) => player) : [];
  const onTheWay = behind.filter((player) => !player.place && !player.bot);
  const target = onTheWay.find(({ id }) => id === chosen) ?? onTheWay.at(-1);
  show({ choices: choosing, wait: lobby.can_wait && !racing, lantern: target });
  show({ round: round && needsWords && !racing && !choices.length });
  const number = settings.party && lobby.match ? `${lobby.match.race}/${lobby.match.of} ` : "";
  fill(byId("round"), [round, number], () =>
    round ? [element("b", {}, number + round.name), " ", element("span", {}, round.text)] : [],
  );
  fill(byId("choices"), choices, () => [
    element("b", { id: "pick-clock" }),
    ...choices.map(({ name, text }, n) => {
      const made = button(name, () => connection.send({ type: "choose", n }), "primary");
      made.ariaLabel = name;
      made.append(element("small", {}, text));
      return made;
    }),
  ]);
  if (choosing) {
    const seconds = secondsLeft((state.startsMs ?? nowMs) - nowMs);
    setText(byId("pick-clock"), `Pick the finale in ${seconds} s: double points!`);
  }
  byId("wait").onclick = () => connection.send({ type: "wait" });
  if (!target) return;
  setText(byId("lantern"), `Light the way for ${isolated(target.name)}`);
  byId("lantern").onclick = () => connection.send({ type: "lantern", id: target.id });
}
