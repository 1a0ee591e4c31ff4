// The practice page. The server judges every step and keeps the progress; the page holds only the task in hand.

import { get, post, probe } from "./connection.js";
import { byId, classes, setText } from "./dom.js";
import { rulesInAddress } from "./game/link.js";
import { columnNames, fieldsOf, nameRules, positionOf } from "./game/rules.js";
import { byDefault } from "./loading.js";
import { preferences } from "./memory.js";
import { drawSigns } from "./panels/signs.js";
import { endOfLine, hasPairing, PAIRING_KEY, reasonMarks } from "./reasons.js";
import { createScene } from "./scene.js";
import { notify, onChange, state, update } from "./store.js";

const NO_TASK = {
  task: null, // {moves, rules, drill, title, goal}
  steps: [], // the columns played and the hints taken
  shown: "", // the moves on the board
  result: "open", // then "solved" or "failed"
  said: "", // the comment on the last step
  solution: null, // a reason, once the task is over
};

let pending = null;

/** Do one thing at a time. A step that fails changes nothing, so it can be taken again. */
async function work(act) {
  if (pending) return;
  pending = act;
  update({ busy: true });
  try {
    await act();
    update(await get("practice/totals", {}));
  } catch (error) {
    if (!error.kind) throw error;
    notify(error.message);
  } finally {
    pending = null;
    update({ busy: false });
  }
}

async function start(route, query) {
  const { task } = await get(`practice/${route}`, query);
  if (task) update({ ...NO_TASK, task, shown: task.moves });
  else notify("No drill is due.");
  if (task) byId("stage").scrollIntoView({ block: "nearest" });
}

function newPuzzle() {
  const wishes = ["motif", "difficulty"].map((id) => [id, byId(id).value]).filter(([, value]) => value);
  const seed = address.get("seed") ? Number(address.get("seed")) + puzzlesSet++ : Math.floor(Math.random() * 2 ** 48);
  return start("puzzle", { ...fieldsOf(state.rules), seed, ...Object.fromEntries(wishes) });
}

function take(step) {
  if (!state.task || state.result !== "open") return;
  work(async () => {
    const { moves, rules, drill } = state.task;
    const steps = [...state.steps, step];
    const answer = await post("practice/attempt", { moves, rules, drill, steps });
    const solution = answer.solution ?? null;
    const shown = solution && answer.state === "solved" && !positionOf(answer.moves, rules).over ? lineEnd(solution) : answer.moves;
    update({ steps, shown, result: answer.state, said: answer.comment, solution });
  });
}

const lineEnd = (solution) => endOfLine(state.task.moves, solution, positionOf("", state.task.rules).width);

/** Where a step through the solution leads. From a move off its line, that is back to the start. */
function stepped({ task, shown, solution }, direction) {
  if (!solution) return shown;
  const line = lineEnd(solution);
  return line.slice(0, line.startsWith(shown) ? Math.max(task.moves.length, shown.length + direction) : task.moves.length + (direction > 0));
}

async function addMistakes() {
  const reading = await post("parse", { text: byId("game-text").value, ...byDefault(state.rules) });
  if (reading.recovered) return setText("added", "That is a board, which has no move order. Paste the moves of the game.");
  const [moves, rules] = [reading.position.moves, nameRules(reading.position)];
  const answer = await post("practice/mistakes", { moves, rules, players: [...byId("game-side").value].map(Number) });
  const caveat = answer.proven ? "" : " Some moves could not be judged in the time allowed.";
  setText("added", [...reading.assumptions, `Mistakes that changed the outcome: ${answer.found}. New drills: ${answer.new}.${caveat}`].join(". "));
}

const commands = {
  puzzle: () => work(newPuzzle),
  drill: () => work(() => start("drill", {})),
  next: () => (state.task?.drill ? commands.drill() : commands.puzzle()),
  hint: () => take("hint"),
  undo: () => update({ shown: stepped(state, -1) }),
  redo: () => update({ shown: stepped(state, 1) }),
  repertoire: () =>
    work(async () => {
      const answer = await post("practice/repertoire", { rules: state.rules });
      setText("added", `Decisions in the repertoire: ${answer.found}. New drills: ${answer.new}.`);
    }),
};
const KEYS = { "?": "hint", n: "next", arrowleft: "undo", arrowright: "redo" };

const drawScene = createScene(take);

function draw(state) {
  const { task, shown, result, said, solution, busy, totals, info } = state;
  const position = positionOf(shown, task?.rules ?? state.rules);
  const open = task !== null && result === "open";
  const line = solution ? lineEnd(solution) : null;
  const marks = line?.startsWith(shown) ? reasonMarks(solution, position, shown === line) : [];
  byId("stage").setAttribute("aria-busy", busy);
  drawScene(position, info, open ? position.player : null, marks);

  byId("turn-disc").className = classes("chip", task?.goal[0].toLowerCase());
  setText("turn", !task ? "Choose a puzzle or a drill" : open ? task.goal : result === "solved" ? "Solved" : "Not solved");
  setText("outlook", task?.title ?? "");
  setText("said", result === "solved" ? "" : said);
  setText("solution", solution ? `Solution: ${solution.reason}` : "");
  setText("pairing-key", shown === line && hasPairing(solution) ? PAIRING_KEY : "");
  byId("hint").setAttribute("aria-disabled", !open);
  byId("next").classList.toggle("primary", !open);
  byId("undo").setAttribute("aria-disabled", stepped(state, -1) === shown);
  byId("redo").setAttribute("aria-disabled", stepped(state, 1) === shown);
  drawTotals(totals);
}

function drawTotals(totals) {
  byId("drills").hidden = !totals;
  if (totals === null) setText("puzzle-totals", "Progress and drills are kept only for a browser on the server's machine.");
  if (!totals) return;
  const when = new Date(totals.next_due).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const later = totals.next_due && !totals.due ? ` The next is due ${when}.` : "";
  setText("puzzle-totals", `${totals.puzzles_solved} solved, ${totals.puzzles_failed} failed.`);
  setText("drill-totals", `${totals.drills_solved} solved, ${totals.drills_failed} failed. ${totals.due} of ${totals.drills} due.${later}`);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea")) return;
  const key = event.key.toLowerCase();
  const { width } = positionOf("", state.task?.rules ?? state.rules);
  const column = key.length === 1 ? Math.max(columnNames(width).indexOf(key), "123456789".indexOf(key)) + 1 : 0;
  if (Object.hasOwn(KEYS, key)) commands[KEYS[key]]();
  else if (column && column <= width) take(column);
  else return;
  event.preventDefault();
}

// An address may choose the rules, fill in the form or fix the puzzles, but never changes the progress.
const address = new URLSearchParams(location.hash.slice(1));
let puzzlesSet = 0;

onChange(drawSigns);
update({ ...NO_TASK, busy: false, theme: preferences().theme ?? "" });
await Promise.all([new Promise((resolve) => onChange((state) => state.info && resolve())), probe()]);

byId("game-text").value = address.get("game") ?? "";
byId("game-side").value = { X: "1", O: "2" }[address.get("side")] ?? "12";
byId("game-form").addEventListener("submit", (event) => {
  event.preventDefault();
  work(addMistakes);
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  if (button && button.getAttribute("aria-disabled") !== "true") commands[button.dataset.do]();
});
document.addEventListener("keydown", onKey);
update({ rules: nameRules(state.info) });
onChange(draw);
await work(async () => {
  if (location.search) update({ rules: nameRules(await get("position", { pos: "", ...rulesInAddress() })) });
  update(await get("practice/totals", {}));
  if (address.has("game")) byId("game-form").querySelector("button").focus();
  else await newPuzzle();
});
