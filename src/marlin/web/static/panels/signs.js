// The sign that stays while something is wrong with the engine, the bar while it loads, and the notice that passes.

import { OFFLINE } from "../connection.js";
import { byId, setText } from "../dom.js";
import { update } from "../store.js";

let shown = null;
let timer;

function signOf({ online, fault, jobs, game }) {
  if (fault) return fault;
  if (!online) return `${OFFLINE} ${game ? "Your game is kept. " : ""}Trying again…`;
  const trouble = Object.values(jobs).find((job) => job?.trouble)?.trouble;
  return trouble ? `${trouble}. Trying again…` : "";
}

function drawLoading(loading, game) {
  byId("loading").hidden = !loading;
  if (!loading) return;
  const { loaded, total } = loading;
  Object.assign(byId("loading-bar"), { max: total, value: loaded });
  const left = `Loading the engine: ${((total - loaded) / 1e6).toFixed(1)} MB to go.`;
  setText("loading-text", `${loaded < total ? left : "Starting the engine."}${game && !game.practice ? " You can play already." : ""}`);
}

export function drawSigns(state) {
  const { theme, notice, loading, fault, game } = state;
  document.documentElement.dataset.theme = theme;
  setText("connection", signOf(state));
  byId("connection").classList.remove("unloaded");
  drawLoading(!fault && loading, game);

  if (notice === shown) return;
  shown = notice;
  setText("notice", notice?.text ?? "");
  clearTimeout(timer);
  if (notice) timer = setTimeout(update, 4000 + 50 * notice.text.length, { notice: null });
}
