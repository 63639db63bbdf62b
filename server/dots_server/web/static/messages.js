// The app and the page send each other `[kind, value]`, as JSON. The server's end is `BrowserChannel`.

const incoming = new EventTarget();
let carry = () => null;

// The page has kinds of its own: "connected" comes before the first frame of each connection, and
// "finished" when there will be no more.
export function on(kind, handle) {
  incoming.addEventListener(kind, ({ detail }) => handle(detail));
}

export function send(kind, value) {
  carry(JSON.stringify([kind, value]));
}

// What follows is for the connection.

export function deliver(kind, value) {
  incoming.dispatchEvent(new CustomEvent(kind, { detail: value }));
}

export function sendThrough(sender) {
  carry = sender;
}
