// Drawing the board. It knows no rules: discs, threats and fours all come from the server.

import { byId, classes, element } from "./dom.js";
import { columnNames, isAnswerHidden, isMarlinsTurn, playerOf, reviewOf, squareName } from "./state.js";

const SVG = "http://www.w3.org/2000/svg";
const GLYPHS = { X: "M3 3l14 14M17 3L3 17", O: "M10 2a8 8 0 1 0 0 16a8 8 0 1 0 0-16" };

let drawn = null;

export function drawBoard(state) {
  const { position } = state;
  const board = byId("board");
  if (drawn?.size !== position.size) buildFrame(board, position);
  const marks = marksOf(state);
  const dropped = drawn?.size === position.size && drawn.moves === position.moves.slice(0, -1);
  const names = columnNames(position.width);

  [...board.children].forEach((button, index) => {
    const column = index + 1;
    const owners = position.grid.map((cells) => " XO"[cells[index]].trim()).reverse();
    const discs = owners.filter(Boolean);
    const open = position.legal_moves.includes(column) && !isMarlinsTurn(state);
    const contents = discs.length ? `from the bottom ${discs.join(" ")}` : "empty";
    button.setAttribute("aria-label", `Column ${names[index]}, ${contents}`);
    button.setAttribute("aria-disabled", !open);
    owners.forEach((owner, below) => {
      const mark = { owner, ...marks.get(squareName({ column, row: below + 1 })) };
      if (open && below === discs.length) mark.ghost = position.player;
      drawCell(button.children[position.height - 1 - below], mark, dropped ? position.height - below : 0);
    });
  });
  board.classList.toggle("won", position.winner !== null);
  drawn = position;
}

function buildFrame(board, { width, height }) {
  byId("stage").style.setProperty("--columns", width);
  byId("stage").style.setProperty("--rows", height);
  const columns = [...columnNames(width)].map((name, index) =>
    element(
      "button",
      { class: "column", "data-column": index + 1 },
      ...Array.from({ length: height }, () => element("span", { class: "cell" })),
      element("span", { class: "name" }, name),
    ),
  );
  board.replaceChildren(...columns);
}

/** What to draw on each cell besides its disc, by its name. */
function marksOf(state) {
  const { position, layers, line } = state;
  const marks = new Map();
  const addTo = (square, mark) => marks.set(square, { ...marks.get(square), ...mark });
  const add = (cell, mark) => addTo(squareName(cell), mark);

  if (position.last_cell) add(position.last_cell, { last: true });
  for (const cell of position.winning_cells) add(cell, { four: true });
  if (!state.retry) for (const square of reviewOf(state, position.ply)?.cells ?? []) addTo(square, { square });
  if (layers.threats) {
    for (const player of "XO") for (const cell of position.threats[player]) add(cell, { [player]: true });
  }
  if (layers.line && line?.columns && !isAnswerHidden(state)) {
    const heights = position.grid[0].map((_, index) => position.grid.filter((cells) => cells[index]).length);
    line.columns.forEach((column, index) => {
      add({ column, row: ++heights[column - 1] }, { step: index + 1, stepper: playerOf(position.ply + index + 1) });
    });
  }
  return marks;
}

/** A cell is left alone unless it changes, so that a falling disc is not interrupted. */
function drawCell(cell, mark, fall) {
  const signature = JSON.stringify(mark);
  if (cell.dataset.drawn === signature) return;
  cell.dataset.drawn = signature;

  const pieces = [];
  if (mark.owner) {
    const falling = mark.last && fall > 0;
    pieces.push(piece(classes("disc", mark.last && "last", mark.four && "four", falling && "falling"), mark.owner));
    if (falling) pieces[0].style.setProperty("--fall", fall);
  }
  if (mark.step) {
    const number = element("b", {}, String(mark.step));
    pieces.push(element("span", { class: `step ${mark.stepper.toLowerCase()}` }, number));
  }
  if (mark.square) pieces.push(element("span", { class: "square" }, mark.square));
  if (mark.ghost) pieces.push(piece("ghost", mark.ghost));
  const threats = [..."XO"].filter((player) => mark[player]).map((player) => piece("threat", player));
  cell.classList.toggle("crowded", threats.length > 1 || Boolean(mark.step));
  cell.replaceChildren(...pieces, ...threats);
}

function piece(kind, player) {
  const glyph = document.createElementNS(SVG, "svg");
  glyph.setAttribute("class", "glyph");
  glyph.setAttribute("viewBox", "0 0 20 20");
  glyph.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", GLYPHS[player]);
  return element("span", { class: `${kind} ${player.toLowerCase()}` }, glyph);
}
