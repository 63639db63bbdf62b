// Which tab this is, so that after a reload or a drop it gets its own session back, and no other tab's.

import { on } from "./messages.js";

const newId = () => `t${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;

// Where the browser allows no storage, it throws, and only a drop is covered.
function stored(work) {
  try {
    return work(sessionStorage);
  } catch {
    return null;
  }
}

const before = stored((storage) => JSON.parse(storage.getItem("tab")));
const same = before?.path === location.pathname;
// A duplicate has a copy of the storage, in which the page has not left. So has a tab that a phone threw out of its
// memory. The server can tell them apart: only the second one's session has lost its connection.
let claim = same && before.left ? { tab: before.id } : { tab: newId(), ...(same && { was: before.id }) };
let finished = false;

function note(path, left = false) {
  stored((storage) => storage.setItem("tab", JSON.stringify(finished ? null : { id: claim.tab, path, left })));
}

export const tab = () => claim;

on("connected", () => (claim = { tab: claim.tab }));
on("path", note);
on("finished", () => {
  finished = true;
  note();
});
addEventListener("pagehide", () => claim.was || note(location.pathname, true));
