// Sharing the game as a link, and the position as a picture.

import { getFile } from "../connection.js";
import { byId, download, setText } from "../dom.js";
import { linkTo } from "../game/link.js";
import { fieldsOf } from "../game/rules.js";
import { state } from "../store.js";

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
      download(await getFile("board.svg", { pos: state.position.moves, ...fieldsOf(state.game.rules) }), "position.svg");
      setText("link-note", "The picture is in your downloads.");
    } catch (error) {
      setText("link-note", `The picture was not saved. ${error.message}`);
    }
  },
};
