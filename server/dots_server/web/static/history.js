// The address follows the app.

import { on } from "./messages.js";

history.replaceState(null, "", location.pathname); // The client obeys ?ping= and ?delay=.
on("path", (path) => history.replaceState(null, "", path));
