// Stepping through a reason's line: the buttons that start it, and the banner that says where the board is.

import { byId, element, setText } from "../dom.js";
import { leaveLine, showLine } from "../game/actions.js";
import { alongLine } from "../game/game.js";
import { playerOf, squareName } from "../game/rules.js";
import { hasPairing } from "../reasons.js";
import { dispatch, state } from "../store.js";
import { showBoard } from "./stage.js";

export const commands = {
  explain(given) {
    const { reason, ply } = JSON.parse(given);
    dispatch(showLine, reason, ply);
    showBoard();
    byId(ply < reason.line.length ? "line-next" : "line-leave").focus({ preventScroll: true });
  },
  pairs: () => dispatch(showLine, state.game.tour.reason, Infinity),
  unexplain: () => dispatch(leaveLine),
};

export const keys = { escape: "unexplain" };

const lineButton = (reason, ply, text) => element("button", { "data-do": "explain", "data-with": JSON.stringify({ reason, ply }) }, text);

/** The button for a reason's line, if that has anything new. It leads to the first position that is not the node's. */
export function stepButton(reason, node, rules, text = "Step through the line") {
  const ply = reason.line.findIndex((_, index) => !node.startsWith(alongLine(reason, rules, index + 1))) + 1;
  return ply > 0 && lineButton(reason, ply, text);
}

export const pairsButton = (reason) => hasPairing(reason) && lineButton(reason, reason.line.length, "Show the pairs");

export function draw({ game: { tour, practice }, position }) {
  byId("line").hidden = !tour;
  if (!tour) return;
  const { reason, ply } = tour;
  const atEnd = ply === reason.line.length;
  const place = ply ? `${ply} of ${reason.line.length}: ${playerOf(position.ply)} plays ${squareName(position.last)}.` : "from the start.";
  const key = atEnd && hasPairing(reason) ? " A + is got by following up, and two equal letters are a pair." : "";
  setText("line-text", `${reason.title}, ${place}${key}`);
  byId("line-next").setAttribute("aria-disabled", atEnd);
  byId("line-pairs").hidden = atEnd || !hasPairing(reason);
  setText("line-leave", practice ? "Back to your move" : "Back to the game");
}
