// The settings as controls. They show what the text says, and a change to one rewrites the text.

import { afterAnyClick, button, field, h, select, show } from "../dom.js";
import { sentence } from "../format.js";
import { markText } from "../verdict.js";

const NOT_IN_CLASSIC = ["leading_zeros", "base", "expect"];

export function settingsFor(puzzle) {
  const controls = {
    values: ["Values", h("input")],
    repeats: [
      "Repeats",
      select([
        ["no", "not allowed"],
        ["yes", "allowed"],
      ]),
    ],
    leading_zeros: [
      "Leading zeros",
      select([
        ["no", "not allowed"],
        ["yes", "allowed"],
      ]),
    ],
    division: ["Division", select(["exact", "truncate", "rational"])],
    names: ["Names", select(["letters", "words"])],
    base: ["Base", h("input", { inputmode: "numeric" })],
    title: ["Title", h("input")],
    image: ["Picture", h("input", { placeholder: "a file in the folder" })],
    expect: ["Expect", h("input", { placeholder: "unique, none or 8" })],
    description: ["Description", h("textarea", { rows: 3 })],
  };
  const complaint = h("p.complaint", { role: "alert" });
  const convert = button("", convertDialect);
  const summary = h("span.summary");
  // The puzzle keeps the reason for a failure, and `draw` shows it.
  const settle = () => puzzle.settle().then(() => puzzle.read(), Boolean);

  async function convertDialect() {
    await puzzle.settle();
    await puzzle.rewrite(puzzle.pen(), "convert").catch((error) => {
      show(complaint, error.marks?.map(markText).join(" ") ?? sentence(error.message));
    });
  }

  function drawValues() {
    const { settings, stated, parameters = [] } = puzzle.facts;
    const all = { ...settings, ...(!stated?.includes("title") && { title: "" }) };
    for (const { name, value } of parameters) all[`given ${name}`] = value;
    for (const control of element.querySelectorAll(".fields [name]")) {
      const { name } = control;
      const written = all[name];
      // Until the new text has been read, what is in the control is newer than the facts.
      const value = puzzle.state.typed[name] ?? (puzzle.isRead ? written : undefined);
      if (value !== undefined && value !== control.value) control.value = value;
    }
  }

  function drawComplaint() {
    const reason = puzzle.hasTyped && puzzle.complaint;
    const takeBack = button("Take it back", () => puzzle.dropTyped());
    show(complaint, reason && [sentence(reason), " ", takeBack]);
    if (reason) element.open = true;
  }

  function drawReading() {
    const { settings, dialect, parameters, is_pasted } = puzzle.facts;
    if (parameters) drawParameters(parameters);
    const isClassic = dialect === "classic";
    for (const [name, [, control]] of Object.entries(controls)) {
      control.disabled =
        !settings || dialect === "logic" || (isClassic && NOT_IN_CLASSIC.includes(name));
    }
    controls.division[1].querySelector("[value=rational]").disabled = isClassic;
    convert.textContent = `Convert to the ${isClassic || dialect === "logic" ? "plain" : "classic"} dialect`;
    if (is_pasted) convert.textContent = "Convert to data blocks";
    summary.textContent = settings ? inBrief(puzzle.facts) : "";
    drawValues();
  }

  /** The puzzle's `given` values. A field stays as long as its name does, so it keeps the focus. */
  function drawParameters(parameters) {
    const key = JSON.stringify(parameters.map(({ name, note }) => [name, note]));
    if (key === givens.dataset.key) return;
    givens.dataset.key = key;
    const input = (each) =>
      h("input", { title: each.note || null, placeholder: each.default || "the default" });
    show(
      givens,
      parameters.map((each) => wired(`given ${each.name}`, each.name, input(each))),
    );
  }

  function wired(name, label, control) {
    control.name = name;
    control.addEventListener("input", () => puzzle.type(name, control.value));
    // New text moves the page, which would take a button away from under a click that has begun.
    const finish = control.tagName === "SELECT" ? settle : () => afterAnyClick(settle);
    for (const type of ["change", "blur"]) control.addEventListener(type, finish);
    return field(label, control);
  }

  const fields = Object.entries(controls).map(([name, parts]) => wired(name, ...parts));
  const givens = h(".fields.givens");
  const heading = h("summary", h("span", "Settings"), summary);
  const parts = [heading, givens, h(".fields", fields), complaint, convert];
  const element = h("details.settings", { open: puzzle.hasTyped }, parts);
  puzzle.addEventListener("reading", drawReading);
  puzzle.addEventListener("change", () => (drawValues(), drawComplaint()));
  if (puzzle.hasTyped) settle();
  return element;
}

function inBrief({ dialect, settings, parameters, uses_values = true }) {
  const { values, repeats, leading_zeros, base } = settings;
  const given = parameters
    .filter(({ value }) => value)
    .map(({ name, value }) => `${name} = ${value}`);
  const ofLetters = [
    `values ${values}`,
    repeats === "yes" ? "repeats allowed" : "no repeats",
    leading_zeros === "yes" ? "leading zeros allowed" : "no leading zeros",
  ];
  return [
    dialect,
    ...given,
    ...(uses_values ? ofLetters : []),
    ...(base === "10" ? [] : [`base ${base}`]),
  ].join(" · ");
}
