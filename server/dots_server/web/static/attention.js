// The bell, and the tab's title and icon.

import { on } from "./messages.js";

const icon = document.querySelector("link[rel=icon]");
const usual = { title: document.title, icon: icon.href };
const LIT_ICON = new URL("icon-lit.svg", import.meta.url);
const NOTES = [660, 880], NOTE_SECONDS = 0.12, FADE_SECONDS = 0.4;
let audio;

// An empty title means that nothing waits.
function showTitle(title) {
  document.title = title || usual.title;
  icon.href = title ? LIT_ICON : usual.icon;
}

// A browser lets a page start its sound only within a tap or a key.
function allowSound() {
  audio ??= new AudioContext();
  audio.resume();
}

function ring() {
  if (audio?.state !== "running") return; // Or it would ring later, for nothing.
  for (const [index, frequency] of NOTES.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { frequency }), volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + FADE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + FADE_SECONDS);
  }
}

for (const gesture of ["pointerup", "touchend", "keydown"]) addEventListener(gesture, allowSound, true);
on("bell", ring);
on("title", showTitle);
on("ended", () => showTitle(""));
