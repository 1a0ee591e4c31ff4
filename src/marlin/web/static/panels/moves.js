// The move list: the main line, with each variation set in after the move that it replaces.

import { byId, classes, element, fill } from "../dom.js";
import { deleteVariation, goTo, nextVariation, promote } from "../game/actions.js";
import { nodeOf, reviewOf } from "../game/game.js";
import { playerOf } from "../game/rules.js";
import { childrenOf, variationOf } from "../game/tree.js";
import { dispatch } from "../store.js";
import { changesOutcome, markOf, verdictOf } from "./review.js";

const MOVES_IN_A_ROW = 6;
const UNSPOKEN = { "aria-hidden": true };

export const commands = {
  visit: (moves) => dispatch(goTo, moves),
  variation: () => dispatch(nextVariation),
  promote: () => dispatch(promote),
  prune: () => dispatch(deleteVariation),
};

export const keys = { v: "variation" };

let drawn;

export function draw({ game }) {
  if (game === drawn) return;
  drawn = game;
  fill(byId("moves"), items(game, childrenOf(game.lines, "")));
  byId("no-moves").hidden = game.lines[0] !== "";
  byId("unordered").hidden = game.unordered === "";
  byId("variation-tools").hidden = variationOf(game.lines, nodeOf(game)) === "";
}

/** The list from a move on, given that move and its alternatives. */
function items(game, [moves, ...others], depth = 0) {
  if (!moves) return [];
  const item = element("li", {}, moveButton(game, moves, depth));
  item.style.setProperty("--place", ((moves.length - 1) % MOVES_IN_A_ROW) + 1);
  const variations = others.map((other) => element("li", { class: "variation" }, element("ol", {}, ...items(game, [other], depth + 1))));
  return [item, ...variations, ...items(game, childrenOf(game.lines, moves), depth)];
}

function moveButton(game, moves, depth) {
  const [number, name] = [moves.length, moves.at(-1)];
  const reviewed = reviewOf(game, moves);
  const remarks = [depth > 0 && "variation", reviewed && verdictOf(reviewed)].filter(Boolean);
  const label = [`Move ${number}: ${playerOf(number)} in column ${name}`, ...remarks].join(", ");
  return element(
    "button",
    {
      class: classes(
        "move",
        playerOf(number).toLowerCase(),
        reviewed && changesOutcome(reviewed) && "mistake",
        game.unordered.startsWith(moves) && "invented",
      ),
      "data-do": "visit",
      "data-with": moves,
      "aria-current": moves === nodeOf(game),
      title: label,
      tabindex: moves === game.line.slice(0, game.ply || 1) ? 0 : -1, // one tab stop; the arrows and V reach the rest
    },
    element("small", UNSPOKEN, String(number)),
    element("b", UNSPOKEN, name),
    reviewed && markOf(reviewed) && element("i", UNSPOKEN, markOf(reviewed)),
    element("span", { class: "spoken" }, label),
  );
}
