// Which places of a board a pointer or an arrow key means.

import { isInACell } from "./surface.js";

const DIRECTIONS = {
  ArrowLeft: ["x", -1],
  ArrowRight: ["x", 1],
  ArrowUp: ["y", -1],
  ArrowDown: ["y", 1],
};
// In cells. A drag takes in a side or a path's cell only near its middle, so it can turn corners.
const [TAP_REACH, SIDE_REACH, PATH_REACH, STRIDE] = [0.75, 0.28, 0.4, 0.1];

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function least(items, measure) {
  return items.reduce((best, each) => (best && measure(best) <= measure(each) ? best : each), null);
}

/** Where cells and sides are both on offer, a side is the smaller target. */
function nearest(places, point) {
  const near = places.filter((place) => distance(place, point) < TAP_REACH);
  return least(near, (place) => distance(place, point) * (isInACell(place) ? 1 : 1.5));
}

function passedOver(places, point) {
  const place = nearest(places, point);
  if (!place) return null;
  const reach = !isInACell(place) ? SIDE_REACH : place.field.input === "path" ? PATH_REACH : 0.6;
  return distance(place, point) < reach ? place : null;
}

/**
 * `hand` has `places()`, `canDrag()`, and is told of `hover(place)`, `tap(place, isBackward)`,
 * `preview(places)` during a drag, and `sweep(places, isBackward)` at its end.
 */
export function followPointer(surface, hand) {
  let drag = null;

  function extend(point) {
    const { last, swept } = drag;
    const strides = Math.ceil(Math.min(distance(last, point), 100) / STRIDE) || 1;
    for (let k = 0; k <= strides; k++) {
      const between = (axis) => last[axis] + ((point[axis] - last[axis]) * k) / strides;
      const place = passedOver(hand.places(), { x: between("x"), y: between("y") });
      if (place && place.name === swept.at(-2)?.name) swept.pop();
      else if (place && !swept.some(({ name }) => name === place.name)) swept.push(place);
    }
    drag.last = point;
    drag.hasMoved ||= distance(drag.start, point) > 0.5;
  }

  const listeners = {
    pointerdown(event) {
      // A second finger means a pinch.
      if (!event.isPrimary || event.button === 1) return listeners.pointercancel();
      const start = surface.pointOf(event);
      drag = { start, last: start, swept: [], isBackward: event.button === 2 };
      surface.element.setPointerCapture(event.pointerId);
    },
    pointermove(event) {
      const point = surface.pointOf(event);
      if (!drag) return hand.hover(event.pointerType === "mouse" && nearest(hand.places(), point));
      extend(point);
      if (drag.hasMoved && hand.canDrag()) hand.preview(drag.swept);
    },
    pointerup() {
      if (!drag) return;
      const { start, swept, hasMoved, isBackward } = drag;
      listeners.pointercancel();
      const tapped = nearest(hand.places(), start);
      if (hasMoved && swept.length && hand.canDrag()) hand.sweep(swept, isBackward);
      else if (tapped) hand.tap(tapped, isBackward);
    },
    pointercancel() {
      drag = null;
      hand.preview([]);
    },
    pointerleave: () => hand.hover(null),
    contextmenu: (event) => event.preventDefault(),
  };
  for (const [type, listener] of Object.entries(listeners)) {
    surface.element.addEventListener(type, listener);
  }
}

/**
 * The place that an arrow key leads to, null at the edge, or undefined for any other key. Among
 * sides the way zigzags, so `goal` remembers the row and the column that it keeps to.
 */
export function neighbour(places, from, key, goal) {
  if (!DIRECTIONS[key]) return undefined;
  const [along, sign] = DIRECTIONS[key];
  const across = along === "x" ? "y" : "x";
  const ahead = (place) => (place[along] - from[along]) * sign;
  const aside = (place) => Math.abs(place[across] - goal[across]);
  const onward = places.filter((place) => ahead(place) > 0);
  const inLane = onward.filter((place) => aside(place) <= 0.5);
  const to =
    least(inLane, (place) => ahead(place) + aside(place) / 4) ??
    least(onward, (place) => distance(place, from));
  if (to) Object.assign(goal, inLane.length ? { [along]: to[along] } : { x: to.x, y: to.y });
  return to;
}
