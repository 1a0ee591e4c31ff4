// Building elements. Strings always become text nodes, so nothing that a user pastes can turn into markup.

const DOWNLOAD_MS = 60_000; // how long the browser may take to read a file

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

/** A class attribute from names, of which the false ones are left out. */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** Set a text only when it changes, so that a screen reader does not repeat it. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Replace a container's children if they differ. The keyboard focus stays on the button in the same place. */
export function fill(container, given) {
  const children = given.filter(Boolean);
  const old = container.children;
  if (old.length === children.length && children.every((child, index) => child.isEqualNode(old[index]))) return;
  const buttons = () => [...container.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  container.replaceChildren(...children);
  buttons()[focused]?.focus({ preventScroll: true });
}

/** Redraw. If that hides the control with the keyboard's focus, the section around it takes the focus. */
export function keepingFocus(draw) {
  const focused = document.activeElement;
  const section = focused?.closest("section");
  draw();
  const lost = document.activeElement === document.body || document.activeElement.closest("[hidden]");
  if (!section || !lost) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
