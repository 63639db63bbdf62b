// Textual's terminal client: its size, and what it must be kept from.

import { on } from "./messages.js";

export const terminal = document.getElementById("terminal");
export const touch = matchMedia("(pointer: coarse)").matches;

// The cells never fill the page exactly, and the browser has bars of its own.
on("ground", (colour) => {
  document.documentElement.style.setProperty("--background", colour);
  document.querySelector("meta[name=theme-color]").content = colour;
});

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

// The size cannot change later, so a phone gets one that suits it both ways up: 46 columns, which 5x5 fills.
// At 13, three rows are still the 44 pixels that a finger needs.
function fontSize() {
  const { clientWidth, clientHeight } = document.documentElement;
  const size = touch ? Math.min(screen.width, screen.height, clientWidth) / 27.6 : Math.min(clientWidth / 64, clientHeight / 40);
  return Math.max(touch ? 13 : 14, Math.min(20, Math.floor(size)));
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

export async function startTerminal(startClient) {
  window.ResizeObserver = HonestObserver;
  doWithoutWebGL();
  window.open = () => null; // The client would make a link of a name that looks like one.
  terminal.dataset.fontSize = fontSize();
  await document.fonts.load("1em 'Roboto Mono'").catch(() => null); // The client measures its cells once.
  startClient();
  terminal.addEventListener("keydown", leaveShortcutsAlone, true);
  if (touch) visualViewport.addEventListener("resize", fitAboveKeyboard);
}

export function removeTerminal() {
  window.onresize = () => null;
  terminal.remove();
}
