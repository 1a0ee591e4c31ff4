// The board widget. It knows no rules and no state: it draws what it is given, and reports clicks, with
// whether one is the second of a double click.
// Its size follows the CSS length --cell. See board.css.

import { classes, element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const GLYPHS = { X: "M3 3l14 14M17 3L3 17", O: "M10 2a8 8 0 1 0 0 16a8 8 0 1 0 0-16" };

/**
 * Make a board of an element, and return the function that draws it. Columns and rows count from 1. A view has:
 *   names   a character for each column
 *   height  the number of rows
 *   wraps   whether the last column is next to the first: each side then shows the edge of the column beyond it
 *   discs   for each column, "X" or "O" from the bottom up
 *   ghost   whose disc a click would drop, or null if no column takes one
 *   marks   a list of {column, row} with any of: last, four (in a winning line), threats (players), step and stepper
 *           (a number and its player), label (a text), sign (a character), class (for the cell), ring ({player,
 *           ahead}: round an empty cell, dashed if it is only ahead). The marks of one cell add up.
 */
export function createBoard(board, onColumn) {
  let drawn = null;
  board.classList.add("board");
  board.addEventListener("click", (event) => {
    const button = event.target.closest(".column");
    if (button) onColumn(Number(button.dataset.column), event.detail > 1);
  });

  return function draw(view) {
    const { names, height, wraps, discs, ghost = null, marks = [] } = view;
    const sameFrame = drawn?.names === names && drawn.height === height && drawn.wraps === wraps;
    if (!sameFrame) buildFrame(board, view);
    const oneMore = sameFrame && discs.flat().length === drawn.discs.flat().length + 1;

    board.querySelectorAll(".column").forEach((button, index) => {
      const echo = board.querySelector(`.echo[data-column="${index + 1}"]`);
      const stack = discs[index];
      const open = ghost !== null && stack.length < height;
      const contents = stack.length ? `from the bottom ${stack.join(" ")}` : "empty";
      button.lastChild.textContent = `Column ${names[index]}, ${contents}`;
      button.setAttribute("aria-disabled", !open);
      for (let row = 1; row <= height; row++) {
        const own = marks.filter((mark) => mark.column === index + 1 && mark.row === row);
        const mark = Object.assign({ owner: stack[row - 1] }, ...own, { threats: own.flatMap((each) => each.threats ?? []) });
        if (open && row === stack.length + 1) mark.ghost = ghost;
        const fall = oneMore && mark.last ? height - row + 1 : 0;
        drawCell(button.children[height - row], mark, fall);
        if (echo) drawCell(echo.children[height - row], { owner: mark.owner, four: mark.four }, fall);
      }
    });
    board.classList.toggle("won", marks.some((mark) => mark.four));
    drawn = view;
  };
}

/** A column bears its name in a move string and, where that is a digit, the letter that its cells go by. */
function buildFrame(board, { names, height, wraps }) {
  const each = (make) => Array.from({ length: height }, (_, index) => make(height - index));
  const rows = element("span", { class: "rows", "aria-hidden": true }, ...each((row) => element("span", {}, String(row))));
  const columns = [...names].map((name, index) => {
    const letter = String.fromCharCode(97 + index);
    return element(
      "button",
      { class: "column", "data-column": index + 1 },
      ...each(() => element("span", { class: "cell", "aria-hidden": true })),
      element("span", { class: "name", "aria-hidden": true }, name, name !== letter && element("small", {}, letter)),
      element("span", { class: "spoken" }),
    );
  });
  const echo = (side, column) =>
    element("span", { class: `echo ${side}`, "data-column": column, "aria-hidden": true }, ...each(() => element("span", { class: "cell" })));
  board.replaceChildren(rows, ...columns, ...(wraps ? [echo("before", names.length), echo("after", 1)] : []));
  board.classList.toggle("wraps", Boolean(wraps));
}

/** A cell is left alone unless it changes, so that a falling disc is not interrupted. */
function drawCell(cell, mark, fall) {
  const signature = JSON.stringify(mark);
  if (cell.dataset.drawn === signature) return;
  cell.dataset.drawn = signature;

  const pieces = [];
  if (mark.owner) {
    const falling = fall > 0;
    pieces.push(piece(classes("disc", mark.last && "last", mark.four && "four", falling && "falling"), mark.owner));
    if (falling) pieces[0].style.setProperty("--fall", fall);
  }
  if (mark.ring && !mark.owner) {
    pieces.push(element("span", { class: classes("ring", mark.ring.ahead && "ahead", mark.ring.player?.toLowerCase()) }));
  }
  if (mark.step) {
    const number = element("b", {}, String(mark.step));
    pieces.push(element("span", { class: `step ${mark.stepper.toLowerCase()}` }, number));
  }
  if (mark.sign) pieces.push(element("span", { class: "sign" }, mark.sign));
  if (mark.label) pieces.push(element("span", { class: "square" }, mark.label));
  if (mark.ghost) pieces.push(piece("ghost", mark.ghost));
  const threats = (mark.threats ?? []).map((player) => piece("threat", player));
  cell.className = classes("cell", (threats.length > 1 || mark.step) && "crowded", mark.class);
  cell.replaceChildren(...pieces, ...threats);
}

function piece(kind, player) {
  const glyph = document.createElementNS(SVG, "svg");
  glyph.setAttribute("class", "glyph");
  glyph.setAttribute("viewBox", "0 0 20 20");
  glyph.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", GLYPHS[player]);
  return element("span", { class: `${kind} ${player.toLowerCase()}` }, glyph);
}
