// Drawing the review: accuracy, the chart, the reason for a move, the mistakes, and trying one again.

import { byId, classes, element, fill, setText } from "../dom.js";
import { highestOf, percent } from "../estimates.js";
import { goToReviewed, tryAgain } from "../game/actions.js";
import { isAnswerHidden, layersOf, nodeOf, reviewOf, unorderedPlies } from "../game/game.js";
import { columnNames } from "../game/rules.js";
import { reasonsFor } from "../reasons.js";
import { dispatch, state, update } from "../store.js";
import { offerMistakes } from "./drills.js";
import { pairsButton, stepButton } from "./line.js";
import { commands as settings } from "./settings.js";
import { showBoard } from "./stage.js";
import { explanation } from "./terms.js";

const MARKS = { "threw away the win": "??", "lost the draw": "??", "slower win": "?!", "faster loss": "?!", "not best": "?" };
const ANY_OF = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** A move may be proven worse than another while its own outcome is still open. */
export const verdictOf = (move) => (move.verdict === "not proven" && move.better_moves.length ? "not best" : move.verdict);
export const markOf = (move) => MARKS[verdictOf(move)];
export const changesOutcome = (move) => markOf(move) === "??";

const chip = (player) => element("span", { class: `chip ${player.toLowerCase()}`, "aria-hidden": true });
const verdict = (move) => element("span", { class: classes("verdict", changesOutcome(move) && "mistake") }, verdictOf(move));

/** A stored review may have no estimates. */
const estimateOf = (move) => move.estimates?.[move.column - 1];

const canReview = (game) => game.line.length > unorderedPlies(game, game.line);

export const commands = {
  review: () => update({ reviewing: state.reviewing || !canReview(state.game) ? "" : state.game.line }),
  reviewed: (ply) => dispatch(goToReviewed, Number(ply)),
  retry(number = state.game.retry.number) {
    dispatch(tryAgain, Number(number));
    showBoard();
  },
  reveal() {
    dispatch(tryAgain, state.game.retry.number, true);
    if (!layersOf(state).results) settings.results();
  },
  "drill-these": () => offerMistakes(),
  leave: () => dispatch(goToReviewed, state.game.retry.number),
};

export const keys = { r: "review" };

/** The reasons for the verdict on the last move, unless it is being tried again. */
export function reasonsInView(game) {
  const move = !game.retry && reviewOf(game, nodeOf(game));
  return move ? reasonsFor(move, nodeOf(game)) : [];
}

export function draw(state) {
  const { reviewing, game, position, online } = state;
  const { line } = game;
  const [review] = game.reviews;
  const names = columnNames(position.width);
  const current = review?.proven && review.game.startsWith(line);
  const button = byId("review-game");
  button.hidden = !reviewing && (current || game.retry !== null);
  button.setAttribute("aria-disabled", !reviewing && !canReview(game));
  const offer = review?.game === line ? "Review further" : line === game.lines[0] ? "Review the game" : "Review this line";
  setText("review-game", reviewing ? "Stop" : offer);
  const working = online ? "Reviewing every move…" : "The review is waiting for the server.";
  setText("review-summary", reviewing ? working : [orderCaveat(game), summary(game)].filter(Boolean).join(" "));
  fill(byId("accuracy"), review ? [..."XO"].map((player) => accuracy(player, review.accuracy[player])) : []);
  drawRetry(state, names);

  byId("review").hidden = !review;
  if (!review) return;
  drawChart(state);
  fill(byId("comment"), comment(state, names));
  // The moves that changed the outcome come first: they are the ones to learn from.
  const mistakes = review.moves.filter(markOf).sort((a, b) => changesOutcome(b) - changesOutcome(a));
  fill(byId("mistakes"), mistakes.map(mistakeRow));
  byId("drill-these").hidden = !mistakes.some(changesOutcome) || unorderedPlies(game, review.game) > 0;
}

function orderCaveat(game) {
  const plies = unorderedPlies(game, game.reviews[0]?.game ?? game.line);
  return plies ? `The order of the first ${plies} moves is unknown, as they come from a pasted board, so they are not judged.` : "";
}

function summary(game) {
  const [review] = game.reviews;
  if (!review) return game.line && !canReview(game) ? "" : "See where the game turned, what to play instead, and why.";
  const deciding = review.moves.find((move) => move.number === review.deciding_move);
  const turn = deciding && `move ${deciding.number}, where ${deciding.player} ${changesOutcome(deciding) ? deciding.verdict : "changed the outcome"}.`;
  const which = game.lines[0].startsWith(review.game) ? "" : "This review is of a variation. ";
  if (review.proven) return which + (deciding ? `Decided by ${turn}` : "No move changed the outcome.");
  const open = review.moves.filter((move) => !move.proven).length;
  const key = review.moves.some(estimateOf) ? " Dashed bars in colour are estimates." : "";
  const caveat = `${which}${open} of ${review.moves.length} moves could not be fully proven in the time allowed.${key}`;
  return deciding ? `${caveat} The last proven turn is ${turn}` : caveat;
}

function accuracy(player, share) {
  const figure = element("b", {}, share === null ? "–" : `${Math.round(share)}%`);
  return element("span", { title: `${player}'s accuracy: the share of best moves` }, chip(player), `${player} `, figure);
}

/** A bar for each move: up where X wins, down where O wins, and taller for a sooner win. An estimate's bar is hollow. */
function drawChart(state) {
  const { moves, chart } = state.game.reviews[0];
  const tallest = Math.max(1, ...chart.map(Math.abs));
  const bars = moves.map((move, index) => {
    const score = chart[index];
    const kind = score === null ? "unproven" : ["o", "level", "x"][Math.sign(score) + 1];
    const result = { unproven: "not proven", o: "O wins", level: "a draw", x: "X wins" }[kind];
    const estimate = estimateOf(move);
    const label = `After move ${move.number}: ${result}${estimate ? `, estimate ${percent(estimate)} for ${move.player}` : ""}`;
    const lead = estimate && (2 * estimate - 1) * (move.player === "X" ? 1 : -1);
    const bar = element("span");
    bar.style.setProperty("--size", estimate ? Math.abs(lead) : 0.2 + (0.8 * Math.abs(score)) / tallest);
    return element(
      "button",
      {
        class: classes("bar", kind, estimate && (lead < 0 ? "leans-o" : "leans-x"), changesOutcome(move) && "mistake"),
        "data-do": "reviewed",
        "data-with": move.number,
        "aria-current": move === reviewOf(state.game, nodeOf(state.game)),
        "aria-label": label,
        title: label,
        tabindex: -1,
      },
      bar,
    );
  });
  const axes = ["X wins", "O wins"].map((text) => element("span", { class: "axis" }, text));
  fill(byId("chart"), [...axes, ...bars]);
}

function comment(state, names) {
  const move = reviewOf(state.game, nodeOf(state.game));
  const { retry } = state.game;
  if (retry || !move) {
    const text = retry ? `Trying move ${retry.number} again.` : "Click the chart or a move to read about it.";
    return [element("p", { class: "hint" }, text)];
  }
  const title = element("strong", {}, `Move ${move.number}: ${move.player} in column ${names[move.column - 1]}`);
  const better = ANY_OF.format(move.better_moves.map((column) => names[column - 1]));
  return [
    element("p", {}, title, verdict(move)),
    ...paragraphsOf(move).map((text) => explanation(text)),
    estimateNote(move, names),
    markOf(move) && better && element("p", { class: "hint" }, `Better: column ${better}.`),
    element("div", { class: "tools" }, ...lineTools(state.game)),
  ];
}

/** A reason with two halves is long, so each starts a paragraph. */
function paragraphsOf({ reason, missed, allowed }) {
  const starts = [missed, allowed].map((half) => (half ? reason.indexOf(half.reason.split(". ")[0]) : 0));
  const cuts = [...new Set([0, ...starts.filter((start) => start > 0)])].sort((a, b) => a - b);
  return cuts.map((start, index) => reason.slice(start, cuts[index + 1]));
}

/** The move's estimate, and that of a column which looks better. Beside a proven outcome, only a mistake needs one. */
function estimateNote(move, names) {
  const [own, highest] = [estimateOf(move), highestOf(move.estimates)];
  if (!highest || !(own || move.better_moves.includes(highest.column))) return null;
  const rival = `${percent(highest.estimate)} with column ${names[highest.column - 1]}`;
  const figures = [own && `${percent(own)} with this move`, (!own || percent(own) !== percent(highest.estimate)) && rival];
  return element("p", { class: "estimate" }, `Estimate for ${move.player}, not proven: ${figures.filter(Boolean).join(", and ")}.`);
}

function lineTools(game) {
  const [reason, allowed] = reasonsInView(game);
  const step = (each, text) => stepButton(each, nodeOf(game), game.rules, text);
  return allowed ? [step(reason, "What it missed"), step(allowed, "What it allowed")] : [step(reason), pairsButton(reason)];
}

function mistakeRow(move) {
  const { number, player } = move;
  return element(
    "li",
    {},
    element("button", { class: "goto", "data-do": "reviewed", "data-with": number }, chip(player), `Move ${number}, ${player} `, verdict(move)),
    element("button", { "data-do": "retry", "data-with": number, "aria-label": `Try again at move ${number}` }, "Try again"),
  );
}

function drawRetry({ game, position }, names) {
  const { retry } = game;
  byId("retry").hidden = !retry;
  if (!retry) return;
  const move = reviewOf(game, game.reviews[0].game.slice(0, retry.number));
  const tried = position.ply === move.number ? position.last.column : null;
  const solved = tried !== null && isBest(move, tried);
  byId("retry-again").hidden = tried === null || solved;
  byId("retry-reveal").hidden = retry.revealed || solved;

  if (tried) setText("retry-text", judgement(move, tried, names[tried - 1]));
  else if (isAnswerHidden(game)) {
    setText("retry-text", `${move.player} played column ${names[move.column - 1]} here and ${cost(move)}. Find a better move.`);
  } else setText("retry-text", `Play column ${names[move.better_moves[0] - 1]}. In the game: ${move.reason}`);
}

const COSTS = { "slower win": "won more slowly", "faster loss": "lost sooner", "not best": "had a better move" };
const cost = (move) => COSTS[verdictOf(move)] ?? move.verdict;

const isBest = (move, column) => move.best_moves.includes(column);

function judgement(move, column, name) {
  const score = move.scores[column - 1];
  if (isBest(move, column)) return `Yes: no move is better than column ${name}.`;
  if (column === move.column) return `Column ${name} is the move from the game.`;
  if (score === null || move.best_score === null) {
    return move.better_moves.includes(column) ? `Column ${name} is better than the game's move.` : `Column ${name} is not proven to be better.`;
  }
  if (Math.sign(score) < Math.sign(move.best_score)) return `No: column ${name} ${score ? "loses" : "only draws"}.`;
  return score > 0 ? `Column ${name} wins, but another move wins sooner.` : "Another move holds out longer.";
}
