// The list of earlier games.

import { byId, element, fill, setText } from "../dom.js";
import { open, startAgain } from "../game/actions.js";
import { labelOf } from "../game/rules.js";
import { hasAllMovesOf } from "../memory.js";
import { dispatch, state } from "../store.js";

export const commands = {
  new: () => dispatch(startAgain),
  reopen(index) {
    dispatch(open, state.kept[index]);
    byId("stage").scrollIntoView({ block: "nearest" });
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

function row({ rules, lines: [main, ...variations] }, index) {
  const facts = [labelOf(rules), count(main.length, "move"), variations.length && count(variations.length, "variation")];
  const words = [element("b", {}, main), element("small", {}, facts.filter(Boolean).join(", "))];
  return element("li", {}, element("button", { "data-do": "reopen", "data-with": index }, ...words));
}
