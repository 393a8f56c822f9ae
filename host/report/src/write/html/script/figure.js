// Puts a view on the page, with the cursor and its readout.

/** @import { Spot } from "./layout.js" */
/** @import { View } from "./view.js" */
import { drawCharts } from "./charts.js";
import { Clock } from "./clock.js";
import { byId, cover } from "./dom.js";
import { Layout } from "./layout.js";
import { drawAddresses, drawCells, drawNames, drawTimeless, drawWholeRun } from "./map.js";
import { Picture } from "./picture.js";
import { describeSpot, describeView } from "./readout.js";

/** What is left of the window for the line of keys, and the least and most that a figure takes. */
const [BELOW, LOWEST, HIGHEST] = [28, 420, 900];

export class Plot {
  /** @type {Spot | null} */
  spot = null;
  element = byId("figure");

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.clock = view.data.timeline && new Clock(view.data.timeline);
    this.allBands = view.axis.bands.length;
    // The caption gets its line, so that what is left can be measured.
    byId("selection").textContent = "\u00a0";
    this.room = { width: 0, height: 0 };
    this.measure();
    this.layout = this.layOut();
  }

  /** Takes what the first screen has left. */
  measure() {
    const left = innerHeight - this.element.offsetTop - BELOW;
    const width = Math.max(this.element.clientWidth, 480);
    this.room = { width, height: Math.max(LOWEST, Math.min(left, HIGHEST)) };
  }

  layOut() {
    return new Layout(new Picture(this.view), this.room.width, this.room.height, this.allBands);
  }

  draw(layout = this.layOut()) {
    this.layout = layout;
    const cells = this.clock ? drawCells(layout, this.clock) : drawTimeless(layout);
    const plot = byId("plot");
    plot.style.height = `${layout.height}px`;
    plot.replaceChildren(
      ...cells.shapes,
      ...drawWholeRun(layout),
      ...drawAddresses(layout),
      ...drawNames(layout),
      ...(this.clock ? drawCharts(layout, this.clock) : []),
    );
    byId("scale").style.right =
      `calc(100% - ${(this.clock ? layout.time : layout.wholeRun).right + 6}px)`;
    byId("scale").replaceChildren(...cells.legend);
    byId("selection").replaceChildren(...describeView(layout.picture, this.clock));
    this.point(null);
  }

  /** @param {Spot | null} spot */
  point(spot) {
    const [cursor, readout] = [byId("cursor"), byId("readout")];
    const found =
      spot && this.layout.lines[spot.line] && describeSpot(this.layout, this.clock, spot);
    this.spot = spot;
    cursor.hidden = readout.hidden = !found;
    if (!found) return;
    const { box, text } = found;
    cover(cursor, box);
    readout.replaceChildren(...text);
    const { offsetWidth: width, offsetHeight: height } = readout;
    const beside = [box.right + 14, box.left - 14 - width, this.layout.width - width - 14];
    const left = beside.find((x) => x >= 0 && x + width <= this.layout.width) ?? 0;
    const top =
      box.bottom + 10 + height > this.layout.height ? box.top - 10 - height : box.bottom + 10;
    readout.style.cssText = `left:${left}px;top:${Math.max(0, top)}px`;
  }
}
