// The list of earlier games.

import { byId, element, fill, setText } from "../dom.js";
import { open, startAgain } from "../game/actions.js";
import { labelOf, positionOf } from "../game/rules.js";
import { hasAllMovesOf } from "../memory.js";
import { dispatch, state } from "../store.js";
import { showBoard } from "./stage.js";

const DATE = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

export const commands = {
  new: () => dispatch(startAgain),
  reopen(index) {
    dispatch(open, state.kept[index]);
    showBoard();
  },
};

export const keys = { n: "new" };

let drawn = {};

export function draw({ game, kept }) {
  if (game.lines === drawn.lines && game.rules === drawn.rules && kept === drawn.kept) return;
  drawn = { ...game, kept };
  const rows = kept.flatMap((other, index) => (hasAllMovesOf(game, other) ? [] : row(other, index)));
  byId("earlier").hidden = rows.length === 0;
  setText("earlier-title", `Earlier games (${rows.length})`);
  fill(byId("earlier-games"), rows);
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function resultOf({ rules, lines: [main], against }) {
  const { over, winner } = positionOf(main, rules);
  if (!winner) return over ? "Draw" : "Unfinished";
  return `${against ? (winner === against ? "You" : "Marlin") : winner} won`;
}

function row(game, index) {
  const [main, ...variations] = game.lines;
  const facts = [labelOf(game.rules), count(main.length, "move"), variations.length && count(variations.length, "variation")];
  const date = game.date && new Date(game.date);
  const words = [
    element("b", {}, resultOf(game)),
    date ? element("time", { datetime: date.toISOString() }, DATE.format(date)) : element("span"),
    element("code", {}, main),
    element("small", {}, facts.filter(Boolean).join(", ")),
  ];
  return element("li", {}, element("button", { "data-do": "reopen", "data-with": index }, ...words));
}
