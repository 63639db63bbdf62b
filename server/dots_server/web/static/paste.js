// A paste goes to the app in one message. The app refuses one that is as long as its limit, so more is not sent.

import { send } from "./messages.js";
import { terminal } from "./terminal.js";

export function paste(text) {
  const most = Number(terminal.dataset.longestPaste);
  const kept = [...text.replaceAll("\x1b", "").slice(0, 2 * most)].slice(0, most).join("");
  send("stdin", `\x1b[200~${kept}\x1b[201~`);
}

terminal.addEventListener("paste", (event) => {
  event.preventDefault();
  event.stopPropagation();
  paste(event.clipboardData.getData("text"));
}, true);
