// What Textual's terminal client lacks: it reconnects, fits a phone, and raises the keyboard only for a field.

const terminal = document.getElementById("terminal");
const [notice, words, again, secret] = ["notice", "words", "again", "secret"].map((id) => document.getElementById(id));
const touch = matchMedia("(pointer: coarse)").matches;
const signOuts = new BroadcastChannel("sign-outs");
const RealSocket = window.WebSocket;
const PROBE_MS = 15000, ANSWER_MS = 4000, CONNECT_MS = 10000, LONGEST_WAIT_MS = 3000;
const LONGEST_INPUT = 2000;

function tell(text, final = false) {
  notice.hidden = !text;
  words.textContent = text;
  again.hidden = !final;
  if (final) again.firstElementChild.focus();
}

// A canvas cannot be selected, so the code on a card is repeated below the terminal.
function showSecret(code) {
  secret.firstElementChild.textContent = code;
  secret.lastElementChild.textContent = "Copy";
  secret.hidden = !code;
}

function settleCookies(ended = "") {
  const url = `/cookies?${new URLSearchParams({ ended })}`;
  return fetch(url, { method: "POST", keepalive: true, referrerPolicy: "strict-origin" }).catch(() => null);
}

function clearScreen() {
  window.onresize = () => null;
  terminal.remove();
  showSecret("");
  history.replaceState(null, "", "/");
}

async function finishSigningOut(key) {
  clearScreen();
  await settleCookies(key);
  signOuts.postMessage(null);
  location.replace("/signed-out");
}

// The client takes this for its WebSocket. It outlives any number of real ones.
class Line extends EventTarget {
  #socket; #timer; #size; #failures = 0; #ended = false;

  constructor(url) {
    super();
    this.#size = Object.fromEntries(new URL(url).searchParams);
    for (const event of ["visibilitychange", "online", "pageshow"]) addEventListener(event, () => this.#wake());
    setInterval(() => this.#socket && this.#wake(), PROBE_MS);
    again.firstElementChild.onclick = () => location.reload();
    secret.lastElementChild.addEventListener("click", () => expectText(false));
    // A tab that is connected hears of it from the server.
    signOuts.onmessage = () => (this.#ended || !notice.hidden) && location.replace("/signed-out");
    this.#wake();
  }

  send(frame) {
    const [kind, value] = JSON.parse(frame);
    if (kind === "resize") this.#size = value;
    // The app cuts a paste shorter still, but needs the mark that ends it.
    if (kind === "stdin" && value.length > LONGEST_INPUT) {
      frame = JSON.stringify([kind, value.slice(0, LONGEST_INPUT) + value.slice(-6)]);
    }
    if (this.#socket?.readyState === RealSocket.OPEN) this.#socket.send(frame);
  }

  // A page that nobody looks at, such as a link's preview, takes no seat.
  #wake() {
    if (this.#ended || document.hidden) return;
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
    const url = `${location.origin.replace("http", "ws")}/socket${location.pathname}?${new URLSearchParams(this.#size)}`;
    const socket = (this.#socket = new RealSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.dispatchEvent(new Event("open"));
    };
    socket.onmessage = ({ data }) => this.#heard(data);
    socket.onclose = () => this.#lost();
    this.#after(CONNECT_MS, () => this.#lost());
  }

  #heard(data) {
    clearTimeout(this.#timer);
    if (typeof data !== "string") {
      if (!notice.hidden) {
        tell("");
        expectText(false);
        showSecret("");
        this.#failures = 0;
      }
      return this.dispatchEvent(new MessageEvent("message", { data }));
    }
    const [kind, value] = JSON.parse(data);
    if (kind === "path") history.replaceState(null, "", value);
    if (kind === "typing") expectText(value);
    if (kind === "secret") showSecret(value);
    if (kind === "lasting") settleCookies();
    if (kind === "signed-out") finishSigningOut(value);
    if (kind === "restored") location.replace("/");
    if (kind === "ended" && value.reason !== "shutdown") {
      this.#ended = true;
      if (value.reason === "removed") clearScreen();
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

function expectText(wanted) {
  const field = terminal.querySelector("textarea"), mode = wanted ? "text" : "none";
  if (touch && field.inputMode !== mode) {
    field.blur();
    field.inputMode = mode;
  }
  field.focus({ preventScroll: true });
}

// The client leaves a finger alone. Lists scroll by the wheel, so a swipe turns one.
function followFinger() {
  let last;
  terminal.addEventListener("touchstart", (event) => (last = event.touches[0].clientY), { passive: true });
  terminal.addEventListener("touchmove", ({ touches, target }) => {
    const { clientX, clientY } = touches[0];
    if (touches.length > 1 || Math.abs(last - clientY) < 2 * terminal.dataset.fontSize) return;
    const turn = { deltaY: Math.sign(last - clientY), deltaMode: WheelEvent.DOM_DELTA_LINE };
    target.dispatchEvent(new WheelEvent("wheel", { ...turn, clientX, clientY, bubbles: true, cancelable: true }));
    last = clientY;
  }, { passive: true });
  // Safari raises its keyboard only within a tap.
  terminal.addEventListener("click", () => {
    const field = terminal.querySelector("textarea");
    if (field.inputMode !== "text") return;
    field.blur();
    field.focus({ preventScroll: true });
  });
}

// A browser sends no click for a finger that slid a little, nor for a tap just after a flick. So taps are judged here.
function clickOnTaps() {
  let start;
  terminal.addEventListener("touchstart", ({ touches }) => {
    start = touches.length === 1 ? { clientX: touches[0].clientX, clientY: touches[0].clientY } : null;
  }, { passive: true });
  terminal.addEventListener("touchmove", ({ touches: [{ clientX, clientY }] }) => {
    const reach = Number(terminal.dataset.fontSize);
    if (start && (Math.abs(clientX - start.clientX) > 2 * reach || Math.abs(clientY - start.clientY) > reach)) start = null;
  }, { passive: true });
  terminal.addEventListener("touchend", (event) => {
    if (!start) return;
    if (event.cancelable) event.preventDefault(); // Or the browser would click too.
    for (const type of ["mousedown", "mouseup", "click"]) {
      event.target.dispatchEvent(new MouseEvent(type, { ...start, bubbles: true, cancelable: true }));
    }
  });
}

// Safari's keyboard covers the page without resizing it.
function fitAboveKeyboard() {
  if (visualViewport.scale > 1) return;
  terminal.style.height = `${visualViewport.height}px`;
  terminal.style.top = `${visualViewport.offsetTop}px`;
  window.onresize();
}

// Reload, paste, zoom and the like are the browser's. With Alt, Ctrl may be AltGr, which types.
function leaveShortcutsAlone(event) {
  if ((event.ctrlKey && !event.altKey) || event.metaKey || /^F\d+$/.test(event.key)) event.stopPropagation();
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

// The size cannot change later, so a phone gets one that suits it both ways up: 46 columns, which 5x5 fills.
function fontSize() {
  const { clientWidth, clientHeight } = document.documentElement;
  const size = touch ? Math.min(screen.width, screen.height, clientWidth) / 27.6 : Math.min(clientWidth / 64, clientHeight / 40);
  return Math.max(touch ? 10 : 14, Math.min(20, Math.floor(size)));
}

// An emulated phone reports its canvas in the wrong pixels, and the client would draw it many times too large.
class HonestObserver extends ResizeObserver {
  constructor(resized) {
    const believable = ({ devicePixelContentBoxSize: [size] = [], contentRect }) =>
      size && Math.abs(size.inlineSize - contentRect.width * devicePixelRatio) < 2;
    super((entries) => resized(entries.filter(believable)));
  }
}

// The client starts a WebGL renderer only to replace it with a canvas. Where that start fails, it ends up with
// neither, and draws lines with gaps. So it gets a context that agrees to everything.
function doWithoutWebGL() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
    if (kind !== "webgl2") return getContext.call(this, kind, ...options);
    return new Proxy({}, { get: (_, name) => (name === "canvas" ? this : () => 1) });
  };
}

const startClient = window.onload;
window.onload = async () => {
  history.replaceState(null, "", location.pathname); // The client obeys ?ping= and ?delay=.
  window.WebSocket = Line;
  window.ResizeObserver = HonestObserver;
  doWithoutWebGL();
  window.open = () => null; // The client would make a link of a name that looks like one.
  if (!navigator.clipboard) navigator.clipboard = { writeText: async (text) => copyTheOldWay(text) };
  terminal.dataset.fontSize = fontSize();
  await document.fonts.load("1em 'Roboto Mono'").catch(() => null); // The client measures its cells once.
  startClient();
  expectText(false);
  terminal.addEventListener("keydown", leaveShortcutsAlone, true);
  if (touch) {
    followFinger();
    clickOnTaps();
    visualViewport.addEventListener("resize", fitAboveKeyboard);
  }
};
