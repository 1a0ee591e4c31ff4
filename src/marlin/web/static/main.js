// Wiring: input changes the state, and every change redraws the page and steers the engine.

import { get } from "./api.js";
import { drawBoard } from "./board.js";
import { setText } from "./dom.js";
import { followState } from "./engine.js";
import { followAddress } from "./game.js";
import { listen } from "./input.js";
import { drawMoves } from "./moves.js";
import { drawResults } from "./results.js";
import { drawReview } from "./review.js";
import { drawSettings, setUpSettings } from "./settings.js";
import { notify, onChange, state } from "./state.js";

onChange(() => {
  setText("notice", state.notice);
  if (!state.position) return;
  for (const draw of [drawBoard, drawResults, drawMoves, drawReview, drawSettings]) draw(state);
  followState();
});

try {
  state.info = await get("info");
  setUpSettings();
  const opened = followAddress();
  listen();
  await opened;
} catch (error) {
  notify(error.message);
}
