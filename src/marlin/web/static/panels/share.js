// Sharing the game as a link, and the position as a picture.

import { getFile } from "../connection.js";
import { byId, element, setText } from "../dom.js";
import { linkTo } from "../game/link.js";
import { fieldsOf } from "../game/rules.js";
import { state } from "../store.js";

const DOWNLOAD_MS = 60_000; // how long the browser may take to read the picture

export const commands = {
  async share() {
    byId("link-text").value = linkTo(state);
    setText("link-note", "");
    byId("link").showModal();
    byId("link-text").select();
    try {
      await navigator.clipboard.writeText(byId("link-text").value);
      setText("link-note", "The link is copied.");
    } catch {
      setText("link-note", "Copy the link above.");
    }
  },

  async picture() {
    setText("link-note", "Drawing the picture…");
    try {
      const href = URL.createObjectURL(await getFile("board.svg", { pos: state.position.moves, ...fieldsOf(state.game.rules) }));
      element("a", { href, download: "position.svg" }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
      setText("link-note", "The picture is in your downloads.");
    } catch (error) {
      setText("link-note", `The picture was not saved. ${error.message}`);
    }
  },
};
