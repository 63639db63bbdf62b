// Starts Textual's terminal client, with what it lacks. Each module has one job.

import "./account.js";
import "./attention.js";
import { Line } from "./connection.js";
import { startFields } from "./field.js";
import "./finger.js";
import "./history.js";
import "./sharing.js";
import { startTerminal } from "./terminal.js";

const startClient = window.onload;
window.onload = async () => {
  window.WebSocket = Line;
  await startTerminal(startClient);
  startFields();
};
