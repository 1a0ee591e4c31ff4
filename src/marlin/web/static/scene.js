// What both pages show of a position: the board in its frame, its rules, and the wait for their kernels.

import { createBoard } from "./board.js";
import { byId, element, setText } from "./dom.js";
import { columnNames, labelOf, rulesInWords } from "./game/rules.js";

/** Set up the page's board, and return the function that draws a position on it. `ghost` and `marks` are the widget's. */
export function createScene(onColumn) {
  const drawBoard = createBoard(byId("board"), onColumn);
  byId("board").after(element("p", { id: "rules" }));
  document.querySelector(".remarks").prepend(element("p", { id: "compiling", class: "banner", role: "status" }));

  return function draw(position, { compiling }, ghost, marks) {
    const { width, height, cylinder, discs, last, winning } = position;
    byId("stage").style.setProperty("--columns", width);
    byId("stage").style.setProperty("--rows", height);
    const own = [...winning.map((cell) => ({ ...cell, four: true })), ...(last ? [{ ...last, last: true }] : [])];
    drawBoard({ names: columnNames(width), height, wraps: cylinder, discs, ghost, marks: [...own, ...marks] });
    setText("rules", rulesInWords(position));
    setText("compiling", compiling === position.rules ? `Compiling the engine for ${labelOf(compiling)}. This is done once.` : "");
  };
}
