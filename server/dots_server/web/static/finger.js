// Taps and swipes, as the mouse that the terminal knows.

import { on } from "./messages.js";
import { terminal, touch } from "./terminal.js";

const NOWHERE = { clientX: 0, clientY: 0 };
// A board that is too fine for a finger: its edges, as shares of the terminal's width and height.
let fineBoard = null;
// What the finger that is down is doing. Each gesture has `move` and `lift`, and may have `cancel`.
let gesture = null;

on("fine-board", (edges) => (fineBoard = edges));
on("connected", () => (fineBoard = null));

function mouse(target, point, ...types) {
  for (const type of types) target.dispatchEvent(new MouseEvent(type, { ...point, bubbles: true, cancelable: true }));
}

function click(target, point) {
  mouse(target, point, "mousedown", "mouseup", "click");
}

function isOnFineBoard({ clientX, clientY }) {
  if (!fineBoard) return false;
  const { x, y, width, height } = terminal.querySelector(".xterm-screen").getBoundingClientRect();
  const [left, top, right, bottom] = fineBoard, across = (clientX - x) / width, down = (clientY - y) / height;
  return left <= across && across < right && top <= down && down < bottom;
}

// The app shows the line under the finger, which may slide to another, or off the board to draw none.
function aim(target, point) {
  mouse(target, point, "mousemove");
  return {
    move: (to) => mouse(target, (point = to), "mousemove"),
    lift: () => isOnFineBoard(point) && click(target, point),
    cancel: () => mouse(target, NOWHERE, "mousemove"),
  };
}

// A browser sends no click for a finger that slid a little, nor for a tap just after a flick. So taps are judged here.
// Lists scroll by the wheel, so a swipe turns one.
function tapOrSwipe(target, start) {
  const reach = Number(terminal.dataset.fontSize);
  let slid = false, last = start.clientY;
  return {
    move({ clientX, clientY }) {
      slid ||= Math.abs(clientX - start.clientX) > 2 * reach || Math.abs(clientY - start.clientY) > reach;
      if (Math.abs(last - clientY) < 2 * reach) return;
      const turn = { deltaY: Math.sign(last - clientY), deltaMode: WheelEvent.DOM_DELTA_LINE };
      target.dispatchEvent(new WheelEvent("wheel", { ...turn, clientX, clientY, bubbles: true, cancelable: true }));
      last = clientY;
    },
    lift: () => slid || click(target, start),
  };
}

function pointOf({ touches: [{ clientX, clientY }] }) {
  return { clientX, clientY };
}

function cancel() {
  gesture?.cancel?.();
  gesture = null;
}

if (touch) {
  terminal.addEventListener("touchstart", (event) => {
    cancel();
    if (event.touches.length > 1) return; // Two fingers zoom.
    gesture = (isOnFineBoard(pointOf(event)) ? aim : tapOrSwipe)(event.target, pointOf(event));
  }, { passive: true });
  terminal.addEventListener("touchmove", (event) => gesture?.move(pointOf(event)), { passive: true });
  terminal.addEventListener("touchcancel", cancel);
  terminal.addEventListener("touchend", (event) => {
    if (gesture && event.cancelable) event.preventDefault(); // Or the browser would click too.
    gesture?.lift();
    gesture = null;
  });
}
