// Drawing what the engine has proven: the status line, each column's result, and the estimates for what is still open.

import { byId, classes, element, fill, setText } from "../dom.js";
import { isThinking, wantsWhy } from "../engine.js";
import { ESTIMATE_KEY, highestOf, percent } from "../estimates.js";
import { isAnswerHidden, isMarlinsDisc, layersOf } from "../game/game.js";
import { columnNames, lineName, squareName, threatsOf } from "../game/rules.js";
import { reasonOf } from "../reasons.js";
import { state, update } from "../store.js";
import { stepButton } from "./line.js";
import { explanation } from "./terms.js";

const WORDS = { win: "Win", draw: "Draw", loss: "Loss" };

const signed = (score) => (score > 0 ? `+${score}` : String(score).replace("-", "−"));

const stageOf = ({ jobs }) => jobs.analysis?.stage;

export const commands = { search: () => update({ effort: stageOf(state) ? "none" : "long" }) };

export function draw(state) {
  const { game, position, analysis, online, info } = state;
  const stage = stageOf(state);
  const shown = layersOf(state).results && !isAnswerHidden(game) && !position.over;
  const names = columnNames(position.width);

  byId("turn-disc").className = classes("chip", (position.over ? position.winner : position.player)?.toLowerCase());
  setText("turn", turnText(state));
  const guessed = game.guessed !== "" && game.guessed === position.moves && !position.over;
  setText("outlook", guessed ? "Marlin's move is not proven best" : outlookText(state, shown));

  fill(byId("scores"), [...names].map((name, index) => scoreTile(name, index + 1, shown ? analysis : null)));
  byId("scores").classList.toggle("off", !shown && !position.over);
  byId("scores").classList.toggle("searching", Boolean(stage));

  const open = shown && analysis !== null && !analysis.proven;
  byId("unproven").hidden = !open || stage === "glance" || info.compiling === position.rules;
  byId("search").hidden = !online || info.limits.seconds === 0;
  setText("search", stage ? "Stop" : "Search longer");
  setText("unproven-text", unprovenText(state));
  setText("layer-text", layerText(state, names));
  fill(byId("why"), state.why?.reason && wantsWhy(state) ? whyParts(state, names) : []);
}

export const whyOf = ({ why, position }) => reasonOf(why, position.moves, "The best move's line");

function whyParts(state, names) {
  const { why, position } = state;
  const reason = whyOf(state);
  const title = element("strong", {}, `Why column ${names[why.column - 1]}? `);
  return [explanation(why.reason, title), reason.line.length > 1 && stepButton(reason, position.moves, position.rules, "Show the line")];
}

/** Who won, as the user would say it. A line that was not played against Marlin is nobody's. */
function winnerText({ game, position: { winner } }) {
  const played = game.line === game.lines[0] ? game.against : game.live && game.side !== "both" && game.side;
  if (!played || game.tour || game.retry) return `${winner} wins`;
  return winner === played ? "You win" : "Marlin wins";
}

function turnText(state) {
  const { position, game, online } = state;
  if (position.winner) return winnerText(state);
  if (position.over) return "Draw";
  if (isThinking(state)) return online ? "Marlin is thinking" : "Marlin is offline";
  if (game.tour) return `${position.player} to move`;
  if (isMarlinsDisc(state)) return `Marlin's move, ${position.player}`;
  return game.side === position.player ? `Your move, ${game.side}` : `${position.player} to move`;
}

function outlookText({ position, analysis }, shown) {
  if (position.winner) return `${lineName(position.connect)} on move ${position.ply}`;
  if (position.over) return "The board is full";
  if (!shown || !analysis) return "";
  const favourite = favouriteOf(analysis);
  return analysis.result.text + (favourite ? `. Estimate: ${percent(favourite.estimate)} for ${position.player}` : "");
}

/** The column that looks best, unless another is proven to win, or to draw where that is more. */
function favouriteOf({ estimates, result }) {
  const highest = highestOf(estimates);
  return highest && result.lower <= 0 && (result.lower < 0 || highest.estimate > 0.5) ? highest : null;
}

function unprovenText(state) {
  const stage = stageOf(state);
  if (stage === "waiting") return "Waiting for the engine.";
  const idle = state.info.limits.seconds ? "Not proven yet." : "Not proven: this server allows no time to search.";
  const key = highestOf(state.analysis?.estimates) ? ` ${ESTIMATE_KEY}` : "";
  return `${stage ? "Searching." : idle} Dashed results give bounds on the score.${key}`;
}

function scoreTile(name, column, analysis) {
  const tile = (kind, label, ...lines) =>
    element("div", { class: `score ${kind}`, role: "listitem", title: label, "aria-label": label }, ...lines);
  if (!analysis) return tile("blank", `Column ${name}`);
  const result = analysis.columns[column - 1];
  if (!result) return tile("full", `Column ${name} is full`, "Full");

  const best = analysis.best_moves.includes(column);
  const [lower, upper] = [result.lower, result.upper].map(signed);
  const estimate = analysis.estimates[column - 1];
  const favourite = favouriteOf(analysis)?.column === column;
  const remarks = [best && "best", estimate && `estimate ${percent(estimate)}`, favourite && "looks best"].filter(Boolean);
  return tile(
    classes(result.outcome, best && "best", !result.proven && "unproven", favourite && "favourite"),
    [`Column ${name}: ${result.text}`, `score ${result.proven ? lower : `${lower} to ${upper}`}`, ...remarks].join(", "),
    estimate ? element("i", {}, `≈${Math.round(100 * estimate)}`, element("span", {}, "%")) : element("b", {}, WORDS[result.outcome] ?? "?"),
    result.moves_to_win && element("span", {}, `in ${result.moves_to_win}`),
    ...(result.proven ? [lower] : [lower, "to", upper]).map((text) => element("small", {}, text)),
  );
}

/** The layers on the board, in words. */
function layerText(state, names) {
  const { game, position, bestLine, online, jobs } = state;
  const layers = layersOf(state);
  const sentences = [];
  if (position.over) return "";
  if (layers.line && !isAnswerHidden(game)) {
    const columns = bestLine?.columns?.map((column) => names[column - 1]).join(" ");
    const pending = online && !jobs.line?.trouble ? "searching" : "waiting for the server";
    sentences.push(`Best line: ${columns ?? bestLine?.problem ?? pending}.`);
  }
  if (layers.threats) {
    const squares = (cells) => cells.map(squareName).join(", ");
    const players = [..."XO"].filter((player) => threatsOf(position, player).length);
    sentences.push(...players.map((player) => `${player} threatens ${squares(threatsOf(position, player))}.`));
    if (!players.length) sentences.push("Neither side has a threat.");
  }
  return sentences.join(" ");
}
