// Wiring. Input becomes an action on the store, and every change is saved, drawn, and steers the engine's work.

import { probe } from "./connection.js";
import { keepingFocus } from "./dom.js";
import * as engine from "./engine.js";
import { listen } from "./input.js";
import { steer } from "./jobs.js";
import { followAddress } from "./loading.js";
import { keptGames, preferences, remember } from "./memory.js";
import * as drills from "./panels/drills.js";
import * as games from "./panels/games.js";
import * as line from "./panels/line.js";
import * as modes from "./panels/modes.js";
import * as moves from "./panels/moves.js";
import * as paste from "./panels/paste.js";
import * as results from "./panels/results.js";
import * as review from "./panels/review.js";
import * as settings from "./panels/settings.js";
import * as share from "./panels/share.js";
import { drawSigns } from "./panels/signs.js";
import * as sizes from "./panels/sizes.js";
import * as stage from "./panels/stage.js";
import * as task from "./panels/task.js";
import * as terms from "./panels/terms.js";
import * as practising from "./practising.js";
import { onChange, state, update } from "./store.js";

/** A panel may export setUp(state), draw(state), commands and keys. Those of play and of practice take turns. */
const ALWAYS = [modes, stage, line, sizes, paste, share, terms];
const PLAY = [results, moves, review, settings, games];
const PRACTICE = [task, drills];

const panels = () => [...ALWAYS, ...(state.game.practice ? PRACTICE : PLAY)];
const until = (holds) => new Promise((resolve) => onChange((state) => holds(state) && resolve()));

onChange(drawSigns);
const { layers, theme = "" } = preferences();
update({ layers: { ...state.layers, ...layers }, theme, kept: keptGames() });

await Promise.all([until((state) => state.info), probe()]);
window.addEventListener("popstate", followAddress);
await Promise.all([until((state) => state.game), followAddress()]);

for (const panel of [...ALWAYS, ...PLAY, ...PRACTICE]) panel.setUp?.(state);
listen((part) => Object.assign({}, ...panels().map((panel) => panel[part])));
window.addEventListener("storage", () => update({ kept: keptGames() }));
onChange(remember);
onChange(() => keepingFocus(() => panels().forEach((panel) => panel.draw?.(state))));
onChange(() => steer({ ...engine.jobs, ...practising.jobs }));
update({});
