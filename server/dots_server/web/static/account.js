// The cookie, and what is left to do when the browser signs in or out.

import { rewind } from "./history.js";
import { on } from "./messages.js";
import { covered } from "./notice.js";
import { hideSecrets } from "./sharing.js";
import { removeTerminal } from "./terminal.js";

const signOuts = new BroadcastChannel("sign-outs");

function settleCookies(ended = "", body = null) {
  const url = `/cookies?${new URLSearchParams({ ended })}`;
  return fetch(url, { method: "POST", body, keepalive: true, referrerPolicy: "strict-origin" }).catch(() => null);
}

function clearScreen() {
  removeTerminal();
  hideSecrets();
  return rewind();
}

async function finishSigningOut(key) {
  await Promise.all([clearScreen(), settleCookies(key)]);
  signOuts.postMessage(null);
  leave();
}

// None of the app's entries stays in the history, where it would begin a guest's session.
function leave() {
  history.replaceState(null, "", "/join");
  location.assign("/signed-out");
}

on("cookie", (value) => settleCookies("", value));
on("lasting", () => settleCookies());
on("signed-out", finishSigningOut);
on("restored", () => rewind().then(() => location.reload()));
on("ended", ({ reason }) => reason === "removed" && clearScreen());
// A tab that is connected hears of it from the server.
signOuts.onmessage = () => covered() && rewind().then(leave);
