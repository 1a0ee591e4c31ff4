// Going between play and practice, each of which is found as it was left; and the theme.

import { byId } from "../dom.js";
import { open } from "../game/actions.js";
import { newGame } from "../game/game.js";
import { isOpen, practiceGame } from "../game/tasks.js";
import { choose, lastGame } from "../memory.js";
import { puzzleWanted } from "../practising.js";
import { dispatch, state } from "../store.js";

/** Go to practice under the game's rules. A task that is open is taken up again, and otherwise `wanted` is fetched. */
export function practise(wanted) {
  const last = lastGame(true);
  const resumed = last && isOpen(last.practice) && (last.rules === state.game.rules || last.practice.task.drill);
  dispatch(open, resumed ? last : practiceGame(state.game, wanted));
}

export const commands = {
  play: () => state.game.practice && dispatch(open, lastGame(false) ?? newGame({ rules: state.game.rules, level: state.game.level })),
  practise: () => state.game.practice || practise(puzzleWanted()),
  theme() {
    const dark = state.theme ? state.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    choose({ theme: dark ? "light" : "dark" });
  },
  close: () => document.querySelector("dialog[open]").close(),
};

export function setUp({ info }) {
  byId("api").hidden = Boolean(info.offered); // A static site has no API.
}

export function draw({ game }) {
  const mode = game.practice ? "practice" : "play";
  for (const part of document.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== mode;
  for (const tab of byId("modes").children) tab.setAttribute("aria-current", tab.dataset.do === (game.practice ? "practise" : "play"));
}
