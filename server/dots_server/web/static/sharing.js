// What the app offers to copy.

import { expectText } from "./field.js";
import { on } from "./messages.js";

const secret = document.getElementById("secret");

// A canvas cannot be selected, so the code on a card is repeated below the terminal.
export function showSecret(code) {
  secret.firstElementChild.textContent = code;
  secret.lastElementChild.textContent = "Copy";
  secret.hidden = !code;
}

// Browsers keep their clipboard from a page without HTTPS.
function copyTheOldWay(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

on("secret", showSecret);
on("connected", () => showSecret(""));
secret.lastElementChild.addEventListener("click", () => expectText(false));
if (!navigator.clipboard) navigator.clipboard = { writeText: async (text) => copyTheOldWay(text) };
