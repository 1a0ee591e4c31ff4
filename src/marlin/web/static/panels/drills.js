// The progress: its totals, adding and removing drills, and its file.

import { NO_SECRET, post, progressFile } from "../connection.js";
import { byId, download, fill, setText } from "../dom.js";
import { linkToMoves } from "../game/link.js";
import { labelOf } from "../game/rules.js";
import { byDefault, doubtOf } from "../loading.js";
import { progressChanged } from "../practising.js";
import { state, update } from "../store.js";
import { practise } from "./modes.js";
import { choiceButtons } from "./paste.js";

const PLAYERS = { both: [1, 2], X: [1], O: [2] };

/** Change the progress, one change at a time, and say what came of it. */
async function change(act) {
  if (state.added?.working) return;
  update({ added: { text: "Working…", working: true } });
  try {
    update({ added: { text: await act() } });
  } catch (error) {
    if (!error.kind) {
      update({ added: null });
      throw error;
    }
    update({ added: error.choices ? doubtOf(error) : { text: error.message } });
  }
  progressChanged();
}

async function addMistakes(options = {}) {
  const given = { text: byId("game-text").value, ...byDefault(state.game.rules), players: PLAYERS[byId("game-side").value], ...options };
  const { found, new: added, proven, rules, notes } = await post("practice/mistakes", given);
  const caveat = proven ? "" : " Some moves could not be judged in the time allowed.";
  return [...notes, `Read as a game on ${labelOf(rules)}`, `Mistakes that changed the outcome: ${found}. New drills: ${added}.${caveat}`].join(". ");
}

/** Fill in the form with a reviewed game. The user still says whose mistakes to add. */
export function offerMistakes() {
  const { game, info } = state;
  byId("game-text").value = linkToMoves(game.reviews[0].game, game.rules, info);
  byId("game-side").value = game.against || game.side;
  practise(null);
  byId("add-mistakes").focus();
}

const hasRepertoire = ({ totals, game }) => totals.repertoires.includes(game.rules);

export const commands = {
  mistakes: (options) => change(() => addMistakes(JSON.parse(options))),
  repertoire: () =>
    change(async () => {
      const remove = hasRepertoire(state);
      const answer = await post("practice/repertoire", { rules: state.game.rules, remove });
      return remove ? `Drills removed: ${answer.removed}.` : `Decisions in the repertoire: ${answer.found}. New drills: ${answer.new}.`;
    }),
  save: () =>
    change(async () => {
      download(await progressFile.save(), "marlin-progress.sqlite");
      return "The progress is in your downloads.";
    }),
  load: () => byId("progress-file").click(),
};

export function setUp() {
  setText("no-secret", NO_SECRET);
  byId("progress-tools").hidden = !progressFile;
  byId("game-form").addEventListener("submit", (event) => {
    event.preventDefault();
    change(addMistakes);
  });
  byId("game-text").addEventListener("input", () => state.added?.choices && update({ added: null }));
  byId("progress-file").addEventListener("change", async ({ target }) => {
    await change(async () => {
      const { drills, attempts } = await progressFile.load(target.files[0]);
      return `The file is loaded. New drills: ${drills}. New results: ${attempts}.`;
    });
    target.value = "";
  });
}

export function draw(state) {
  const { totals, added } = state;
  byId("no-secret").hidden = totals !== null;
  byId("drill").hidden = byId("drill-tools").hidden = totals === null;
  setText("added", added?.text ?? "");
  fill(byId("added-choices"), choiceButtons("mistakes", added?.choices));
  if (!totals) return ["puzzle-totals", "drill-totals"].forEach((id) => setText(id, ""));

  const when = new Date(totals.next_due).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const later = totals.next_due && !totals.due ? ` The next is due ${when}.` : "";
  setText("puzzle-totals", `${totals.puzzles_solved} solved, ${totals.puzzles_failed} failed.`);
  setText("drill-totals", `${totals.drills_solved} solved, ${totals.drills_failed} failed. ${totals.due} of ${totals.drills} due.${later}`);
  setText("repertoire", hasRepertoire(state) ? "Remove the repertoire" : "Add the repertoire");
}
