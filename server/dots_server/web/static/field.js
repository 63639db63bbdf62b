// A canvas cannot be typed in on a phone, so a real field lies over each of the app's. The server's end is `Fields`.

import { on, send } from "./messages.js";
import { paste } from "./paste.js";
import { terminal, touch } from "./terminal.js";

const KEYS = { Escape: "\x1b", Tab: "\t", ArrowUp: "\x1b[A", ArrowDown: "\x1b[B", PageUp: "\x1b[5~", PageDown: "\x1b[6~" };
const BACK_TAB = "\x1b[Z";
const PAUSE_MS = 400;
const layer = document.getElementById("fields");
const fields = new Map();
let typingAhead;

class Field {
  input = document.createElement("input");
  #form = document.createElement("form");
  #fresh = true; // Whether it is still as the app filled it in.

  constructor(about) {
    const { input } = this, { label, maxLength, prose } = about;
    Object.assign(input, { type: "text", ariaLabel: label, maxLength, autocomplete: "off", enterKeyHint: "go", spellcheck: prose });
    input.setAttribute("autocapitalize", prose ? "sentences" : "none");
    input.setAttribute("autocorrect", prose ? "on" : "off");
    input.oninput = () => {
      this.#fresh = false;
      this.send();
    };
    input.onpointerdown = () => this.send();
    // As in an address bar: the first tap selects what was filled in, and the second places the caret.
    input.onclick = () => {
      if (this.#fresh) input.select();
      this.#fresh = false;
    };
    input.onkeydown = (event) => {
      if (!KEYS[event.key] || event.isComposing) return;
      this.#press(event, event.key === "Tab" && event.shiftKey ? BACK_TAB : KEYS[event.key]);
    };
    input.onpaste = (event) => this.#paste(event, event.clipboardData.getData("text"));
    // Android's keyboard inserts its clipboard as if it were typed.
    input.onbeforeinput = (event) => {
      if (event.data?.includes("\n")) this.#paste(event, event.data);
    };
    this.#form.onsubmit = (event) => this.#press(event, "\r");
    this.#form.append(input);
    layer.append(this.#form);
  }

  show(about) {
    const { input } = this, [left, top, width, height] = about.place.map((share) => `${100 * share}%`);
    const [color, background] = about.colours;
    Object.assign(this.#form.style, { left, top, width, height, color, background });
    input.placeholder = about.placeholder;
    if (about.edition !== this.about?.edition) {
      input.value = about.value;
      this.#fresh = !typingAhead || !this.about;
    }
    this.about = about;
  }

  focus() {
    if (document.activeElement === this.input) return;
    this.input.focus({ preventScroll: true });
    if (this.about.selected && this.#fresh) this.input.select();
  }

  send() {
    send("field", { id: this.about.id, value: this.input.value });
  }

  remove() {
    this.#form.remove();
  }

  #press(event, key) {
    event.preventDefault();
    send("stdin", key);
    if (!touch) typeAhead();
  }

  #paste(event, text) {
    if (!this.about.passesPastes) return;
    event.preventDefault();
    paste(text);
  }
}

// Only the app knows whom the next keys are for. So they go through the terminal, in order, until there is a pause.
function typeAhead() {
  clearTimeout(typingAhead);
  typingAhead = setTimeout(() => {
    typingAhead = null;
    restoreFocus();
  }, PAUSE_MS);
  restoreFocus();
}

const wanted = () => (typingAhead ? null : [...fields.values()].find(({ about }) => about.focused));

export function restoreFocus() {
  if (wanted()) wanted().focus();
  else terminal.querySelector("textarea")?.focus({ preventScroll: true });
}

function showFields(told) {
  const before = wanted();
  for (const [id, field] of fields) {
    if (told.some((about) => about.id === id)) continue;
    field.remove();
    fields.delete(id);
  }
  for (const about of told) {
    if (!fields.has(about.id)) fields.set(about.id, new Field(about));
    fields.get(about.id).show(about);
  }
  if (wanted() !== before || document.activeElement === document.body) restoreFocus();
}

export function startFields() {
  const screen = terminal.querySelector(".xterm-screen");
  const cover = () => {
    const { x, y, width, height } = screen.getBoundingClientRect();
    Object.assign(layer.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  };
  new MutationObserver(cover).observe(screen, { attributes: true });
  visualViewport.addEventListener("resize", cover);
  cover();
  if (touch) terminal.querySelector("textarea").inputMode = "none";
  terminal.addEventListener("keydown", ({ ctrlKey, metaKey }) => ctrlKey || metaKey || typeAhead(), true);
  // The terminal takes the focus with every tap, which would close the keyboard.
  terminal.addEventListener("click", restoreFocus);
  restoreFocus();
}

on("fields", showFields);
on("ended", () => showFields([]));
// What was typed as the connection failed.
on("connected", () => wanted()?.send());
