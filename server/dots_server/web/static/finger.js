// Taps and swipes, as the mouse that the terminal knows.

import { terminal, touch } from "./terminal.js";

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

if (touch) {
  followFinger();
  clickOnTaps();
}
