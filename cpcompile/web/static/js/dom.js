// Building elements. A string always becomes a text node, so users' text is never markup.

/** `h("button.primary", { onclick }, "Solve")`. The attributes may be left out. */
export function h(spec, ...parts) {
  return filled((tag) => document.createElement(tag), spec, parts);
}

export function svg(spec, ...parts) {
  return filled((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), spec, parts);
}

/** Replace an element's children. Lists are flattened, and false and null are left out. */
export function show(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null && child !== "") fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

function filled(create, spec, parts) {
  const [tag, ...classes] = spec.split(".");
  const element = create(tag || "div");
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  if (classes.length) element.classList.add(...classes);
  return show(element, parts);
}

function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** `choices` is a list of values, or of [value, label] pairs. */
export function select(choices, attributes = {}) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  return h(
    "select",
    attributes,
    pairs.map(([value, label]) => h("option", { value }, label)),
  );
}

export function field(label, control) {
  const isBox = control.type === "checkbox";
  const caption = h("span", label);
  return isBox ? h("label.check", control, caption) : h("label.field", caption, control);
}

/** A row of buttons of which one is pressed. `choose(value)` presses one from outside. */
export function switcher(spec, label, choices, onChoose) {
  const buttons = choices.map(([value, text]) => button(text, () => choose(value), { value }));
  function choose(value) {
    for (const each of buttons) each.setAttribute("aria-pressed", each.value === value);
    onChoose(value);
  }
  return { element: h(spec, { role: "group", "aria-label": label }, buttons), choose };
}

export function download(name, parts, type = "application/octet-stream") {
  const url = URL.createObjectURL(new Blob(parts, { type }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

let isPressed = false;
addEventListener("pointerdown", () => (isPressed = true), true);
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => (isPressed = false), true);
}

/** Run `action` now, or if a mouse button is down, when it is let go. */
export function afterAnyClick(action) {
  if (isPressed) addEventListener("pointerup", action, { once: true });
  else action();
}
