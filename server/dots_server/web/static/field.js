// The phone's keyboard is up only for a field.

import { on } from "./messages.js";
import { terminal, touch } from "./terminal.js";

export function expectText(wanted) {
  const field = terminal.querySelector("textarea"), mode = wanted ? "text" : "none";
  if (touch && field.inputMode !== mode) {
    field.blur();
    field.inputMode = mode;
  }
  field.focus({ preventScroll: true });
}

on("typing", expectText);
on("connected", () => expectText(false));

// Safari raises its keyboard only within a tap.
terminal.addEventListener("click", () => {
  const field = terminal.querySelector("textarea");
  if (field.inputMode !== "text") return;
  field.blur();
  field.focus({ preventScroll: true });
});
