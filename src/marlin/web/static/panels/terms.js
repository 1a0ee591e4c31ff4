// The words of the game. A reason links each to its meaning, which is in the page's list of terms.

import { byId, element } from "../dom.js";

const TERMS = [...document.querySelectorAll("#terms [data-words]")];
const ANY_TERM = new RegExp(`\\b(?:${TERMS.map((term) => `(${term.dataset.words})`).join("|")})\\b`, "gi");

export const commands = {
  term(index) {
    for (const term of TERMS) term.classList.toggle("asked", term === TERMS[index]);
    byId("terms").showModal();
    TERMS[index]?.scrollIntoView({ block: "center" });
  },
};

/** A text as nodes, with a button where each term first stands. */
function withTerms(text) {
  const [nodes, seen] = [[], new Set()];
  let done = 0;
  for (const match of text.matchAll(ANY_TERM)) {
    const index = match.slice(1).findIndex(Boolean);
    if (seen.has(index)) continue;
    seen.add(index);
    const meaning = TERMS[index].querySelector("dd").textContent;
    const button = element("button", { class: "term", "data-do": "term", "data-with": index, title: meaning }, match[0]);
    // A line may break beside a button, which would part it from its punctuation.
    const end = match.index + match[0].length;
    const [before, after] = [text.slice(done, match.index).match(/\(?$/)[0], text.slice(end).match(/^[).,:;]*/)[0]];
    nodes.push(text.slice(done, match.index - before.length), element("span", { class: "unbroken" }, before, button, after));
    done = end + after.length;
  }
  return [...nodes, text.slice(done)];
}

export const explanation = (text, ...before) => element("p", {}, ...before, ...withTerms(text.replace(" ...", "…")));
