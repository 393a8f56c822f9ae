// The pointer and the keys, on the figure.

/** @import { Plot } from "./figure.js" */
/** @import { Spot } from "./layout.js" */
import { byId, cover } from "./dom.js";

/** @typedef {{ x: number, y: number }} Point */

/** A shorter drag, in pixels, does not zoom in its direction. */
const LEAST_DRAG = 6;
/** The turn of the wheel for a step. A touchpad sends many small ones. */
const WHEEL_STEP = 40;
/** @type {Record<string, [address: number, time: number] | undefined>} */
const ZOOM_KEYS = {
  "+": [0.5, 0.5],
  "=": [0.5, 0.5],
  "-": [2, 2],
  a: [0.5, 1],
  A: [2, 1],
  t: [1, 0.5],
  T: [1, 2],
};
/** @type {Record<string, [lines: number, columns: number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {number} number @param {number} length */
const within = (number, length) => Math.max(0, Math.min(number, length - 1));

/**
 * Zooms about a spot, and gives the spot that then has the same address and time.
 * @param {Plot} plot @param {() => void} redraw @param {[number, number]} factors
 */
export function zoom(plot, redraw, [address, time]) {
  const { spot, view, layout } = plot;
  const { bands, columns } = layout.picture;
  const [band, column] = spot ? [bands.at(spot.line), columns.at(spot.column)] : [];
  if (address !== 1 && bands.length > 0) view.zoomAddresses(address, band && spot?.line);
  if (time !== 1) view.zoomTime(time, column && spot?.column);
  redraw();
  const now = plot.layout.picture;
  return {
    line: band ? now.bands.findIndex((it) => it.to > band.from) : plot.layout.lines.length - 1,
    column: column ? now.columns.indexOf(column) : now.columns.length,
  };
}

/** @param {Plot} plot @param {() => void} redraw */
export function listenToKeys(plot, redraw) {
  plot.element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, factors] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    const { spot, view } = plot;
    /** @param {Spot} spot */
    const point = ({ line, column }) => {
      const { lines, columns } = plot.layout;
      plot.point({ line: within(line, lines.length), column: within(column, columns.length) });
    };
    if (arrow && event.shiftKey) {
      const { bands, columns } = plot.layout.picture;
      view.move(arrow[0] * Math.ceil(bands.length / 4), arrow[1] * Math.ceil(columns.length / 4));
      redraw();
      if (spot) point(spot);
    } else if (arrow) {
      point(
        spot
          ? { line: spot.line + arrow[0], column: spot.column + arrow[1] }
          : { line: 0, column: 0 },
      );
    } else if (event.key === "Home" || event.key === "End") {
      point({ line: spot?.line ?? 0, column: event.key === "Home" ? 0 : Infinity });
    } else if (event.key === "PageUp" || event.key === "PageDown") {
      point({ line: event.key === "PageUp" ? 0 : Infinity, column: spot?.column ?? 0 });
    } else if (factors) {
      const same = zoom(plot, redraw, factors);
      if (spot) point(same);
    } else if (event.key === "0") {
      view.showAll();
      redraw();
    } else if (event.key === "Escape") {
      plot.point(null);
    } else {
      return;
    }
    event.preventDefault();
  });
  plot.element.addEventListener("blur", () => plot.point(null));
}

/** @param {Plot} plot @param {() => void} redraw */
export function listenToPointer(plot, redraw) {
  const { element, view } = plot;
  /** @type {Point | null} */
  let start = null;
  let turned = 0;
  /** @param {MouseEvent} event */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  /** @param {MouseEvent} event */
  const follow = (event) => {
    const { x, y } = pointOf(event);
    const spot = plot.layout.spotAt(x, y);
    // Between the columns of time nothing happened, and no neighbour speaks for it.
    const { left, right } = plot.layout.columns[spot.column];
    const { time } = plot.layout;
    const isInTime = plot.clock && x > time.left && x < time.right;
    const isPause = isInTime && (x < left - 4 || x > right + 4);
    if (isPause) plot.point(null);
    else if (spot.line !== plot.spot?.line || spot.column !== plot.spot.column) plot.point(spot);
  };
  const endDrag = () => {
    start = null;
    byId("drag").hidden = true;
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = pointOf(event);
    element.setPointerCapture(event.pointerId);
    follow(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (!start) return follow(event);
    if (event.shiftKey) {
      start = slide(plot, start, pointOf(event), redraw);
    } else {
      const dragged = draggedOver(plot, start, pointOf(event));
      if (dragged) cover(byId("drag"), dragged.box);
      else byId("drag").hidden = true;
      plot.point(null);
    }
  });
  element.addEventListener("pointerup", (event) => {
    const dragged = start && !event.shiftKey && draggedOver(plot, start, pointOf(event));
    endDrag();
    if (!dragged) return;
    if (dragged.bands) view.showBands(dragged.bands);
    if (dragged.columns) view.showColumns(dragged.columns);
    redraw();
  });
  element.addEventListener("pointercancel", endDrag);
  element.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") plot.point(null);
  });
  element.addEventListener("dblclick", () => {
    view.showAll();
    redraw();
  });
  element.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      turned += event.deltaY;
      if (Math.abs(turned) < WHEEL_STEP) return;
      const factor = turned < 0 ? 2 / 3 : 3 / 2;
      turned = 0;
      const { x, y } = pointOf(event);
      const { time, map } = plot.layout;
      zoom(plot, redraw, [
        y <= map.bottom ? factor : 1,
        x >= time.left && x <= time.right ? factor : 1,
      ]);
      follow(event);
    },
    { passive: false },
  );
}

/**
 * The bands and columns that a drag chooses. One along an axis leaves the other as it is.
 * @param {Plot} plot @param {Point} start @param {Point} end
 */
function draggedOver({ layout }, start, end) {
  const [one, other] = [start, end].map(({ x, y }) => layout.spotAt(x, y));
  /** @type {(pixels: number, ends: number[], length: number) => { from: number, to: number } | null} */
  const chosen = (pixels, ends, length) =>
    Math.abs(pixels) >= LEAST_DRAG && Math.min(...ends) < length
      ? { from: Math.min(...ends), to: Math.min(Math.max(...ends) + 1, length) }
      : null;
  const bands = chosen(end.y - start.y, [one.line, other.line], layout.bands.length);
  const columns = chosen(end.x - start.x, [one.column, other.column], layout.columns.length - 1);
  if (!bands && !columns) return null;
  const box = {
    left: columns ? layout.columns[columns.from].left : layout.time.left,
    right: columns ? layout.columns[columns.to - 1].right : layout.wholeRun.right,
    top: bands ? layout.bands[bands.from].top : layout.map.top,
    bottom: bands ? layout.bands[bands.to - 1].bottom : layout.bottom,
  };
  return { bands, columns, box };
}

/**
 * Moves the view by whole bands and columns, and gives the point from which the drag goes on.
 * @param {Plot} plot @param {Point} start @param {Point} end @param {() => void} redraw
 */
function slide({ layout: { map, time, picture }, view }, start, end, redraw) {
  const bands = Math.trunc(((start.y - end.y) * picture.bands.length) / (map.bottom - map.top));
  const columns =
    Math.trunc(((start.x - end.x) * picture.columns.length) / (time.right - time.left)) || 0;
  if (bands || columns) {
    view.move(bands, columns);
    redraw();
  }
  return { x: columns ? end.x : start.x, y: bands ? end.y : start.y };
}
