// The browser's history has an entry for each page that is open in the app. Back is Esc, and Forward opens a page again.

import { on, send } from "./messages.js";

let trail = []; // The app's paths, from Home up.
let below = [];
let here = history.state?.depth ?? 0;
let heading = null; // Where `history.go` is taking us.
let finished = false;
const entries = []; // The paths of the entries that this document has seen.

// An entry that is written below the top one shows the top's address until Back reaches it.
// A reload that is under way would take any other address with it.
function write(how, depth, path, address = path) {
  history[how]({ depth, path }, "", address);
  entries[(here = depth)] = path;
}

function follow() {
  if (heading !== null) return;
  const top = trail.length - 1;
  if (here > top) return history.go((heading = top) - here);
  if (entries[here] !== trail[here]) write("replaceState", here, trail[here], trail[top]);
  while (here < top) {
    // Back closed only a card. To add an entry without a tap would make Chrome's Back skip them all.
    if (entries[here + 1] === trail[here + 1]) return history.go((heading = here + 1) - here);
    entries.length = here + 1;
    write("pushState", here + 1, trail[here + 1], trail[top]);
  }
}

addEventListener("popstate", ({ state }) => {
  const [from, meant] = [here, heading];
  heading = null;
  write("replaceState", state?.depth ?? 0, state?.path ?? location.pathname);
  if (here === meant) follow();
  else if (finished) location.reload();
  else if (here > from) send("forward", location.pathname);
  else for (let step = here; step < from; step++) send("back", location.pathname);
});

// For a player who has gone, so that Back does not start the app again.
export async function rewind() {
  trail = ["/"];
  follow();
  while (heading !== null) await new Promise((arrived) => addEventListener("popstate", arrived, { once: true }));
}

write("replaceState", here, location.pathname); // The client would obey ?ping= and ?delay=.
on("below", (paths) => (below = paths));
on("path", (path) => {
  trail = [...below, path];
  follow();
});
on("finished", () => (finished = true));
