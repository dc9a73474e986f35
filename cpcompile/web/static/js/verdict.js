// The coloured line that says what a question came to.

import { h } from "./dom.js";
import { sentence } from "./format.js";

/** `tone` is good, mixed, bad or unsure. Details that are empty are left out. */
export function verdict(tone, headline, ...details) {
  const lines = details.flat().filter(Boolean);
  return h(".verdict", { class: tone, role: "status" }, h("strong", headline), lines.map(asLine));
}

function asLine(detail) {
  return typeof detail === "string" ? h("p", detail) : detail;
}

export function stopText(reason) {
  return reason && (reason === "interrupted" ? "Stopped." : `Stopped by the ${reason}.`);
}

export function failure(error) {
  if (error.stopped) return verdict("unsure", "Unknown", sentence(error.message));
  if (!error.marks) return verdict("bad", "That did not work", sentence(error.message));
  return verdict("bad", "The puzzle cannot be read", error.marks.map(markText));
}

export function markText({ line, file, message, hint }) {
  const place = file ? `In ${file}${line ? `, line ${line}` : ""}` : line && `Line ${line}`;
  const text = place ? `${place}: ${message}` : message;
  return [text, hint].filter(Boolean).map(sentence).join(" ");
}
