// A room's dialogs: More, and all that it leads to.

import { count } from "../core/formatting.js";
import { SHOW_MS } from "../core/trails.js";
import { answer, closeDialog, openDialog } from "../parts/dialog.js";
import { box, button, checkbox, element } from "../parts/dom.js";
import { showHelp } from "../parts/help.js";
import { askForHostKey } from "../parts/host_key.js";
import { invitation, invitationButtons, invitationSecrets } from "../parts/invitation.js";
import { notify } from "../parts/notices.js";
import { savePicture } from "../parts/picture.js";
import { ProfileForm } from "../parts/profile.js";
import { showScene } from "../parts/scenes.js";
import { loadForm, SettingsForm } from "../parts/settings_form.js";

const NO_ANSWER = "The server does not answer. Try again soon.";

/** It keeps the forms that a race has interrupted. */
export class RoomMenus {
  #connection;
  #state;
  #requests;
  /** @type {SettingsForm | null} */
  #options = null;
  #optionsArePutAside = false;
  /** @type {ProfileForm | null} */
  #profile = null;

  /**
   * @param {import("../net/connection.js").Connection} connection
   * @param {import("./room_requests.js").RoomRequests} requests
   */
  constructor(connection, requests) {
    this.#connection = connection;
    this.#state = connection.state;
    this.#requests = requests;
  }

  openMore = () => {
    const { lobby, racing, race, hasAllPowers } = this.#state;
    const items = [
      answer("Invite", this.openInvitation),
      answer("Leaderboard", this.openTables),
      answer("Help", this.openHelp),
    ];
    if (!hasAllPowers)
      items.push(answer("Give the host key", () => askForHostKey(this.#connection)));
    if (hasAllPowers && racing) {
      items.push(answer("Options", this.openOptions), answer("Stop", this.#requests.askToStop));
    }
    if (lobby.can_restart && !racing)
      items.push(answer("Start over", this.#requests.askToStartOver));
    openDialog(
      "More",
      box("dialog-menu", ...items),
      ...(race && !racing ? this.#lastRace(race) : []),
    );
  };

  /** @param {import("../core/race.js").Race} race */
  #lastRace(race) {
    const { results, summary, maze } = race;
    if (!results) return [];
    const lines = [...(summary?.lines ?? [])];
    if (maze.goals.size) {
      const own = results.standings.find((row) => row.id === this.#state.id);
      const taken = own?.steps ?? own?.moves ?? 0;
      const fromFlag = taken < results.shortest ? " from your flag" : "";
      const yours = own?.place ? `. Yours, ${taken}${fromFlag}` : "";
      const shortest = count(results.shortest, maze.gems.length ? "step" : "move");
      lines.push(`Shortest route, ${shortest}${yours}`);
    }
    if (results.seed) lines.push(`Seed ${results.seed}`);
    const save = () => {
      savePicture(showScene(this.#state, race, SHOW_MS, null), `Maze Race: ${results.text}`);
    };
    return [
      element("h3", {}, "The last race"),
      element("div", {}, ...lines.map((line) => element("p", {}, line))),
      box("dialog-menu", button("Save picture", save)),
    ];
  }

  openInvitation = () => {
    const connection = this.#connection;
    const buttons = invitationButtons(connection.link);
    openDialog("Invite", invitation(connection), buttons, ...invitationSecrets(connection));
  };

  openTables = () => {
    const first = this.#state.lobby.settings.daily ? "Daily" : undefined;
    import("./tables.js").then(
      ({ showTables }) => showTables(first),
      () => notify(NO_ANSWER),
    );
  };

  openHelp = () => {
    const { own, isHost } = this.#state;
    if (!own) return showHelp("watcher", isHost);
    const always = checkbox("Always ready", own.keep === "always", (ready) =>
      this.#requests.setReady(ready, "always"),
    );
    showHelp("racer", isHost, always);
  };

  openProfile = async () => {
    const form = await loadForm().catch(() => notify(NO_ANSWER));
    const { own, racing } = this.#state;
    if (!form || !own || racing) return;
    this.#profile = new ProfileForm(own, form.colours, () => {
      this.#keepProfile();
      closeDialog();
    });
    openDialog("Who are you?", this.#profile.element);
  };

  /** Returns whether anything had been changed. */
  #keepProfile() {
    const chosen = this.#profile?.element.isConnected && this.#profile.chosen;
    if (chosen) this.#connection.changeProfile(chosen);
    return Boolean(chosen);
  }

  openOptions = async () => {
    const form = await loadForm().catch(() => notify(NO_ANSWER));
    if (!form) return;
    if (!this.#options || !this.#optionsArePutAside) {
      const { settings, fixed_seed } = this.#state.lobby;
      const secret = { seed: fixed_seed ? "(set)" : null, ghost: settings.ghost ? "(set)" : null };
      this.#options = new SettingsForm(form, { ...settings, ...secret }, "Apply", (changes) =>
        this.#connection.send({ type: "configure", settings: changes }),
      );
    }
    this.#optionsArePutAside = false;
    openDialog("Options", this.#options.element);
  };

  /** Call this before a race closes the dialog, so that nothing that was being chosen is lost. */
  keepEdits() {
    this.#optionsArePutAside ||= Boolean(this.#options?.isOpen);
    if (this.#keepProfile()) notify("What you chose is kept, and shows after this race.");
  }

  /** Returns whether the options have shown it. @param {import("../core/messages.js").Incoming} message */
  hear(message) {
    if (!this.#options?.isOpen) return false;
    if (message.type === "configured") closeDialog();
    if (message.type !== "error" || message.request !== "configure") return false;
    this.#options.showRefusal(message);
    return true;
  }
}
