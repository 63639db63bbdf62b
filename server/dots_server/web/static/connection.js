// The WebSocket, and finding the server again when it is lost.

import { deliver, send, sendThrough } from "./messages.js";
import { covered, tell } from "./notice.js";
import { tab } from "./tab.js";
import { touch } from "./terminal.js";

const RealSocket = window.WebSocket;
const PROBE_MS = 15000, ANSWER_MS = 4000, CONNECT_MS = 10000, LONGEST_WAIT_MS = 3000;

// The client takes this for its WebSocket. It outlives any number of real ones.
export class Line extends EventTarget {
  #socket; #timer; #size; #failures = 0; #ended = false; #seen = false;

  constructor(url) {
    super();
    this.#size = Object.fromEntries(new URL(url).searchParams);
    for (const event of ["visibilitychange", "online", "pageshow"]) addEventListener(event, () => this.#wake());
    addEventListener("visibilitychange", () => send("hidden", document.hidden));
    setInterval(() => this.#socket && this.#wake(), PROBE_MS);
    sendThrough((frame) => this.send(frame));
    this.#wake();
  }

  send(frame) {
    const [kind, value] = JSON.parse(frame);
    if (kind === "resize") this.#size = value;
    if (this.#socket?.readyState === RealSocket.OPEN) this.#socket.send(frame);
  }

  // A page that nobody has looked at, such as a link's preview, takes no seat.
  #wake() {
    this.#seen ||= !document.hidden;
    if (this.#ended || !this.#seen) return;
    if (!this.#socket) return this.#connect();
    // A socket that died while the phone slept still looks open.
    if (this.#socket.readyState === RealSocket.OPEN) {
      this.send(JSON.stringify(["ping", `${Date.now()}`]));
      this.#after(ANSWER_MS, () => this.#lost());
    }
  }

  #after(ms, work) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, ms);
  }

  #connect() {
    const query = new URLSearchParams({ ...this.#size, ...tab(), ...(touch && { touch: "yes" }) });
    const url = `${location.origin.replace("http", "ws")}/socket${location.pathname}?${query}`;
    const socket = (this.#socket = new RealSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.dispatchEvent(new Event("open"));
      send("hidden", document.hidden);
    };
    socket.onmessage = ({ data }) => this.#heard(data);
    socket.onclose = () => this.#lost();
    this.#after(CONNECT_MS, () => this.#lost());
  }

  #heard(data) {
    clearTimeout(this.#timer);
    if (typeof data !== "string") {
      if (covered()) {
        tell("");
        deliver("connected");
        this.#failures = 0;
      }
      return this.dispatchEvent(new MessageEvent("message", { data }));
    }
    const [kind, value] = JSON.parse(data);
    deliver(kind, value);
    if (kind === "ended" && value.reason !== "shutdown") {
      this.#ended = true;
      deliver("finished");
      tell(value.line, true);
    }
  }

  async #lost() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    clearTimeout(this.#timer);
    if (this.#ended) return;
    tell("Reconnecting…");
    // At random, so that a restarted server does not get everyone at once.
    this.#after(Math.min(LONGEST_WAIT_MS, 250 * 2 ** this.#failures) * (0.5 + Math.random() / 2), () => this.#wake());
    // A handshake that fails gives no reason. The page does, if we are no longer welcome.
    if (++this.#failures % 4 === 0) {
      const reply = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
      if (reply?.status === 403) location.reload();
    }
  }
}
