// What the app hands over: to the phone's own Share, to the clipboard, or else to a button that copies within its tap.

import { restoreFocus } from "./field.js";
import { on, send } from "./messages.js";
import { copyTheOldWay } from "./secrets.js";
import { touch } from "./terminal.js";

const [secret, offer] = ["secret", "offer"].map((id) => document.getElementById(id));
const [text, copyButton, shareButton] = ["code", ".secret button", "#share"].map((part) => offer.querySelector(part));

// A canvas cannot be selected, so the code on a card is repeated below the terminal.
function showSecret(code) {
  secret.firstElementChild.textContent = code;
  secret.lastElementChild.textContent = "Copy";
  secret.hidden = !code;
}

export function hideSecrets() {
  showSecret("");
  offer.close();
}

// Whether the player got to choose, even if they chose nobody.
function share(words) {
  const data = /^https?:\S+$/.test(words) ? { url: words } : { text: words };
  return navigator.share(data).then(() => true, ({ name }) => name === "AbortError");
}

// Browsers keep their clipboard from a page without HTTPS.
async function copy(words) {
  const copied = await (navigator.clipboard?.writeText(words).then(() => true, () => false) ?? copyTheOldWay(words));
  if (copied) send("copied", true);
  return copied;
}

// The tap has been to the server and back, and not every browser still counts it.
async function handOver(words, sharing) {
  if (await (sharing ? share(words) : copy(words))) return;
  text.textContent = words;
  copyButton.textContent = "Copy";
  shareButton.hidden = !sharing;
  offer.showModal();
}

on("copy", (words) => handOver(words, false));
on("share", (words) => handOver(words, touch && Boolean(navigator.share)));
on("download", (href) => Object.assign(document.createElement("a"), { href, download: "" }).click());
on("secret", showSecret);
on("connected", () => showSecret(""));
secret.lastElementChild.addEventListener("click", restoreFocus);
shareButton.onclick = async () => (await share(text.textContent)) && offer.close();
offer.onclose = () => {
  text.textContent = "";
  restoreFocus();
};
