// Drawing what the engine has proven: the status line, each column's result, and what is still open.

import { byId, classes, element, fill, setText } from "./dom.js";
import { columnNames, isAnswerHidden, isMarlinsTurn, squareName } from "./state.js";

const WORDS = { win: "Win", draw: "Draw", loss: "Loss" };

const signed = (score) => (score > 0 ? `+${score}` : String(score).replace("-", "−"));

export function drawResults(state) {
  const { position, analysis, searching } = state;
  const shown = state.layers.results && !isAnswerHidden(state) && !position.is_over;
  const names = columnNames(position.width);

  byId("turn-disc").className = classes("chip", (position.is_over ? position.winner : position.player)?.toLowerCase());
  setText("turn", turnText(state));
  setText("outlook", outlookText(state, shown));

  fill(byId("scores"), [...names].map((name, index) => scoreTile(name, index + 1, shown ? analysis : null)));
  byId("scores").classList.toggle("searching", Boolean(searching));

  const open = shown && analysis !== null && !analysis.proven;
  byId("unproven").hidden = !open || searching === "glance";
  byId("search-more").hidden = Boolean(searching);
  byId("search-stop").hidden = !searching;
  setText("unproven-text", unprovenText(state));
  setText("layer-text", layerText(state, names));
}

function turnText(state) {
  const { position, side } = state;
  if (position.winner) return `${position.winner} wins`;
  if (position.is_over) return "Draw";
  if (state.thinking) return "Marlin is thinking";
  if (isMarlinsTurn(state) || side !== position.player) return `${position.player} to move`;
  return `Your move, ${side}`;
}

function outlookText({ position, analysis }, shown) {
  if (position.winner) return `Four in a row on move ${position.ply}`;
  if (position.is_over) return "The board is full";
  return shown && analysis ? analysis.result.text : "";
}

function unprovenText({ searching }) {
  if (searching === "waiting") return "Waiting for the engine. It is compiled once for each board size.";
  return `${searching ? "Searching." : "Not proven yet."} Dashed results give bounds on the score.`;
}

function scoreTile(name, column, analysis) {
  const tile = (kind, label, ...lines) =>
    element("div", { class: `score ${kind}`, role: "listitem", title: label, "aria-label": label }, ...lines);
  if (!analysis) return tile("blank", `Column ${name}`);
  const result = analysis.columns[column - 1];
  if (!result) return tile("full", `Column ${name} is full`, "Full");

  const best = analysis.best_moves.includes(column);
  const [lower, upper] = [result.lower, result.upper].map(signed);
  return tile(
    classes(result.outcome, best && "best", !result.proven && "unproven"),
    `Column ${name}: ${result.text}, score ${result.proven ? lower : `${lower} to ${upper}`}${best ? ", best" : ""}`,
    element("b", {}, WORDS[result.outcome] ?? "?"),
    result.moves_to_win && element("span", {}, `in ${result.moves_to_win}`),
    ...(result.proven ? [lower] : [`≥${lower}`, `≤${upper}`]).map((text) => element("small", {}, text)),
  );
}

/** The layers on the board, in words. */
function layerText(state, names) {
  const { position, layers, line } = state;
  const sentences = [];
  if (state.guessed && state.guessed === position.moves) {
    sentences.push("Marlin ran out of time: its last move is not proven best.");
  }
  if (position.is_over) return sentences.join(" ");
  if (layers.line && !isAnswerHidden(state)) {
    const columns = line?.columns?.map((column) => names[column - 1]).join(" ");
    sentences.push(`Best line: ${columns ?? line?.problem ?? "searching"}.`);
  }
  if (layers.threats) {
    const squares = (cells) => cells.map(squareName).join(", ");
    const players = [..."XO"].filter((player) => position.threats[player].length);
    sentences.push(...players.map((player) => `${player} threatens ${squares(position.threats[player])}.`));
    if (!players.length) sentences.push("Neither side has a threat.");
  }
  return sentences.join(" ");
}
