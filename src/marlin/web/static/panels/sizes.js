// The menu of boards: size, line length and cylinder.

import { byId, element, setText } from "../dom.js";
import { open, startAgain } from "../game/actions.js";
import { columnNames, labelOf, nameRules } from "../game/rules.js";
import { practiceGame } from "../game/tasks.js";
import { dispatch, state } from "../store.js";
import { newPuzzle } from "./task.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const option = (value, text = String(value)) => element("option", { value }, text);
const chosen = (id) => Number(byId(id).value);

export const commands = {
  // Rules are taken only when they are complete: the server compiles for each game that it is asked about.
  resize() {
    const { rules, width, height, connect, cylinder } = state.position;
    setText("sizes-title", state.game.practice ? "Puzzles with other rules" : "A new game with other rules");
    if (state.info.offered) byId("offered").value = rules;
    else {
      byId("width").value = width;
      byId("cylinder").checked = cylinder;
      offerWhatFits(height, connect);
    }
    byId("sizes").showModal();
  },
};

export function setUp({ info: { offered, limits } }) {
  byId(offered ? "any-rules" : "some-rules").hidden = true;
  if (offered) byId("offered").append(...offered.map((rules) => option(rules, labelOf(rules))));
  else byId("width").append(...range(limits.min_side, limits.max_width).map((width) => option(width)));

  for (const id of ["width", "cylinder"]) byId(id).addEventListener("change", () => offerWhatFits(chosen("height"), chosen("connect")));
  byId("sizes-form").addEventListener("submit", () => {
    const size = `${chosen("width")}x${chosen("height")}`;
    const rules = offered ? byId("offered").value : nameRules({ size, connect: chosen("connect"), cylinder: byId("cylinder").checked });
    if (state.game.practice) dispatch(open, practiceGame({ ...state.game, rules }, newPuzzle()));
    else dispatch(startAgain, rules);
  });
}

/** The width limits the height and, on a cylinder, the line, which must not meet itself. */
function offerWhatFits(height, connect) {
  const { bits, min_side, min_connect, max_connect } = state.info.limits;
  offer("height", min_side, Math.floor(bits / chosen("width")) - 1, height);
  offer("connect", min_connect, Math.min(max_connect, byId("cylinder").checked ? chosen("width") : Infinity), connect);
}

function offer(id, least, most, wanted) {
  byId(id).replaceChildren(...range(least, most).map((value) => option(value)));
  byId(id).value = Math.min(wanted, most);
}

export function draw({ position }) {
  setText("size", `${position.width} × ${position.height}`);
  const names = columnNames(position.width);
  setText("column-keys", `${names[0]}–${names.at(-1)}`);
}
