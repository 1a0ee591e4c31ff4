// Drawing the move list and the buttons that step through it.

import { byId, classes, element, fill } from "./dom.js";
import { changesOutcome, markOf } from "./review.js";
import { playerOf, reviewOf } from "./state.js";

export function drawMoves(state) {
  const { game, position } = state;
  fill(byId("moves"), [...game].map((name, index) => element("li", {}, moveButton(state, name, index + 1))));
  byId("no-moves").hidden = game !== "";
  for (const id of ["to-start", "undo"]) byId(id).setAttribute("aria-disabled", position.ply === 0);
  for (const id of ["redo", "to-end"]) byId(id).setAttribute("aria-disabled", position.ply === game.length);
}

function moveButton(state, name, number) {
  const reviewed = reviewOf(state, number);
  const label = `Move ${number}: ${playerOf(number)} in column ${name}${reviewed ? `, ${reviewed.verdict}` : ""}`;
  return element(
    "button",
    {
      class: classes("move", playerOf(number).toLowerCase(), reviewed && changesOutcome(reviewed) && "mistake"),
      "data-ply": number,
      "aria-current": number === state.position.ply,
      "aria-label": label,
      title: label,
      tabindex: number === Math.max(1, state.position.ply) ? 0 : -1, // one tab stop; the arrow keys reach the rest
    },
    element("small", {}, String(number)),
    element("b", {}, name),
    reviewed && markOf(reviewed) && element("i", {}, markOf(reviewed)),
  );
}
