// The jobs that ask the engine: Marlin's move, each column's result, why the best is best, the best line and the review.

import { get, sleep } from "./connection.js";
import { addReview, drop } from "./game/actions.js";
import { isMarlinsTurn, layersOf, nodeOf, reviewOf, unorderedPlies } from "./game/game.js";
import { fieldsOf } from "./game/rules.js";
import { dispatch, state, update } from "./store.js";

const GLANCE_SECONDS = 0.4;
const SEARCH_SECONDS = 4;
const MOVE_SECONDS = 3;
export const PAUSE_MS = 350; // the least that Marlin takes, so that two discs do not fall as one
const ROUND_MS = 1000; // the least between the requests of a long search, however soon the server gives up

const keyOf = ({ moves, rules }) => `${rules} ${moves}`;

function ask(route, seconds, signal, query = {}) {
  const { position, info } = state;
  const time_limit = Math.min(seconds, info.limits.seconds);
  return get(route, { pos: position.moves, ...fieldsOf(position.rules), time_limit, ...query }, signal);
}

export const isThinking = (state) => isMarlinsTurn(state) || (state.wantsBest && !state.position.over);

const levelOf = (state) => (isMarlinsTurn(state) ? state.game.level : state.info.levels.length);

const move = {
  key: (state) => isThinking(state) && `${keyOf(state.position)} ${levelOf(state)}`,
  async run(signal) {
    const level = levelOf(state);
    const [choice] = await Promise.all([ask("move", MOVE_SECONDS, signal, { level }), sleep(PAUSE_MS)]);
    signal.throwIfAborted();
    dispatch(drop, choice.column, level === state.info.levels.length && !choice.proven);
  },
};

const effortOf = (state) => (state.effort === "usual" && isThinking(state) ? "glance" : state.effort);

const analysis = {
  key: (state) =>
    layersOf(state).results && !state.position.over && state.effort !== "none" && `${keyOf(state.position)} ${effortOf(state)}`,
  async run(signal, setStage) {
    if (state.analysis?.proven) return;
    const effort = effortOf(state);
    const deepen = async (seconds) => {
      update({ analysis: await ask("analysis", seconds, signal) });
      return state.analysis.proven;
    };

    if (effort !== "long") {
      setStage("glance");
      // A glance is late only when the engine is compiling or others are ahead: show what needs no search.
      const late = setTimeout(async () => {
        const known = await ask("analysis", 0, signal).catch(() => null);
        if (!known || state.jobs.analysis?.stage !== "glance") return;
        update({ analysis: state.analysis ?? known });
        setStage("waiting");
      }, 2500 * GLANCE_SECONDS);
      const proven = await deepen(GLANCE_SECONDS).finally(() => clearTimeout(late));
      if (proven || effort === "glance") return;
    }
    setStage("search");
    for (;;) {
      const round = sleep(ROUND_MS);
      if ((await deepen(SEARCH_SECONDS)) || effort !== "long") return;
      await round;
    }
  },
};

const why = {
  key: (state) => wantsWhy(state) && !state.jobs.analysis?.stage && state.analysis?.best_moves.length > 0 && keyOf(state.position),
  async run(signal) {
    if (state.why) return;
    try {
      update({ why: await ask("reason", SEARCH_SECONDS, signal) });
    } catch (error) {
      if (!["not_proven", "not_found"].includes(error.kind)) throw error;
    }
  },
};

/** The board explains one thing at a time. */
export function wantsWhy(state) {
  const { game } = state;
  return layersOf(state).results && !isThinking(state) && !game.tour && !game.retry && !reviewOf(game, nodeOf(game));
}

const line = {
  key: (state) =>
    layersOf(state).line && !state.position.over && !isThinking(state) && `${keyOf(state.position)} ${state.analysis?.proven === true}`,
  async run(signal) {
    if (state.bestLine?.columns) return;
    update({ bestLine: null });
    try {
      update({ bestLine: await ask("line", SEARCH_SECONDS, signal) });
    } catch (error) {
      if (error.kind !== "not_proven") throw error;
      update({ bestLine: { problem: "not proven in the time allowed" } });
    }
  },
};

const review = {
  key: (state) => state.reviewing,
  async run(signal) {
    const { game, reviewing } = state;
    const answer = await get("review", { pos: reviewing, ...fieldsOf(game.rules), start: unorderedPlies(game, reviewing) }, signal);
    dispatch(addReview, answer);
  },
};

export const jobs = { move, analysis, why, line, review };
