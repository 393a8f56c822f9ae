// Uses the pages that mod.rs has written into the working directory, as a reader would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, open, settled } from "./browser.js";
import { addressesIn, figures, partsIn, shown } from "./report.js";

/** @import { Page } from "playwright-core" */
/** @import { Part, Range, Report, Tally } from "./report.js" */

const browser = await launch();
after(() => browser.close());

/** @param {string} name @param {string} title @param {(page: Page, report: Report) => Promise<void>} use */
const on = (name, title, use) =>
  test(`${name}: ${title}`, async () => {
    const { page, faults } = await open(browser, `${name}.html`);
    await use(page, JSON.parse(readFileSync(`${name}.json`, "utf8"))).finally(() => {
      assert.deepEqual(faults, []);
      return page.close();
    });
  });

/** @param {Page} page @param {string} selector */
const text = (page, selector) => page.locator(selector).innerText();

/** Each row, by the headings. @param {Page} page @param {string} selector */
async function table(page, selector) {
  await settled(page);
  const [headings = [], ...rows] = await page
    .locator(`${selector} tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
  return rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [headings[at], cell])));
}

/** A point of the picture's first area, from 0 to 1. @param {Page} page @param {number} x @param {number} y */
async function inMap(page, x, y) {
  const box = await page.locator("#plot .ground").first().boundingBox();
  assert(box);
  return /** @type {const} */ ([box.x + x * box.width, box.y + y * box.height]);
}

/** @param {Page} page @param {[number, number]} from @param {[number, number]} to */
async function drag(page, from, to) {
  await page.mouse.move(...(await inMap(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await inMap(page, ...to)));
  await page.mouse.up();
}

/** Gives the readout's count. @param {Page} page @param {Tally[]} tallies */
async function assertReadout(page, tallies) {
  const all = (await table(page, "#readout")).at(-1) ?? { accesses: "0" };
  for (const [heading, figure] of Object.entries(figures(tallies))) {
    if (heading in all) assert.equal(all[heading], figure, await text(page, "#readout"));
  }
  return all.accesses;
}

/** Points all over the picture. @param {Page} page @param {Report} report @param {(part: Part) => boolean} isShown */
async function assertCells(page, report, isShown = () => true) {
  const counts = new Set();
  for (const [x, y] of [
    [0.01, 0.01],
    [0.2, 0.3],
    [0.4, 0.02],
    [0.45, 0.7],
    [0.6, 0.9],
    [0.99, 0.1],
  ]) {
    await page.mouse.move(...(await inMap(page, x, y)));
    counts.add(
      await assertReadout(page, partsIn(report, await text(page, "#readout")).filter(isShown)),
    );
  }
  assert(counts.size > 1, "every cell is alike");
  return assertSelection(page, report, isShown);
}

/** @param {Page} page @param {Report} report @param {(part: Part) => boolean} isShown */
async function assertSelection(page, report, isShown) {
  const selection = await text(page, "#selection");
  const { accesses } = figures(partsIn(report, selection).filter(isShown));
  assert(selection.includes(`: ${accesses} accesses`), selection);
  return selection;
}

/** @param {Page} page @param {Range[]} ranges */
async function assertTable(page, ranges) {
  const rows = (await table(page, "#scroller")).map((row) => [row.address, row.count]);
  assert.deepEqual(
    rows,
    ranges.slice(0, 16).map((it) => [it.address, shown(it.count)]),
  );
}

on("soc", "pointer, zoom and filter give the numbers of the JSON", async (page, report) => {
  const whole = await assertCells(page, report);
  await drag(page, [0.3, 0.01], [0.7, 0.75]);
  const zoomed = await assertCells(page, report);
  assert.match(zoomed, /^0x1000 – 0x8000\w+, [\d,]+ – [\d,]+ ns.*\(exact\)/);
  assert.notEqual(zoomed.match(/[\d,]+ – [\d,]+ ns/)?.[0], whole.match(/[\d,]+ – [\d,]+ ns/)?.[0]);
  await assertTable(
    page,
    report.ranges.filter((it) => addressesIn(zoomed)(it.address)),
  );

  await page.getByLabel("writes").uncheck();
  await assertCells(page, report, (part) => part.kind === "read");
  await page.click("#reset");
  await page.getByLabel("dma").uncheck();
  await assertCells(page, report, (part) => part.kind === "read" && part.src === 0);
  const reads = report.ranges
    .filter((it) => it.src === 0)
    .map((it) => ({ ...it, count: it.reads }));
  await assertTable(
    page,
    reads.sort((one, other) => other.count - one.count),
  );
});

on(
  "soc",
  "each metric has its scale, and the charts show the engine starve the processor",
  async (page) => {
    assert.match(await text(page, "#scale"), /Accesses.*M\/s/s);
    await page.getByRole("radio", { name: "bytes" }).check();
    assert.match(await text(page, "#scale"), /Bytes.*MB\/s/s);
    await page.getByRole("radio", { name: "latency" }).check();
    assert.match(await text(page, "#scale"), /Mean latency.*1 clk.*9 clk/s);
    const labels = await page.locator("#plot text").allTextContents();
    for (const label of ["0x1000", "0x80000000", "Bandwidth by source", "10,000 ns"]) {
      assert(labels.includes(label), `${label} is not among ${labels}`);
    }
    assert.match(labels.join(" "), / dma 44\.5 MB\/s .* dma 1 clk/);
    // Epochs of equal count are longer where the bus is slow.
    /** @param {number} x */
    const charts = async (x) => {
      await page.mouse.move(...(await inMap(page, x, 1.2)));
      const rows = (await table(page, "#readout")).filter((row) => row[""] !== "all");
      return rows.map((row) => [row[""], Math.round(parseFloat(row.rate) / 25) * 25, row.latency]);
    };
    assert.deepEqual(await charts(0.1), [["cpu", 100, "2.0"]]);
    assert.deepEqual(await charts(0.5), [
      ["dma", 125, "1.0"],
      ["cpu", 25, "9.0"],
    ]);
  },
);

on("soc", "it fits the screen, and works by keyboard", async (page, report) => {
  const figure = await page.locator("#figure").boundingBox();
  assert(figure && figure.y + figure.height <= 720);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 1280);
  for (let tabs = 0; (await page.evaluate(() => document.activeElement?.id)) !== "figure"; tabs++) {
    assert(tabs < 20);
    await page.keyboard.press("Tab");
  }
  const seen = new Set();
  const keys = [
    "ArrowDown",
    "ArrowRight",
    "ArrowDown",
    "t",
    "a",
    "Shift+ArrowRight",
    "Shift+ArrowDown",
    "-",
  ];
  for (const key of keys) {
    await page.keyboard.press(key);
    const readout = await text(page, "#readout");
    await assertReadout(page, partsIn(report, readout));
    seen.add(readout + (await text(page, "#selection")));
  }
  assert.equal(seen.size, keys.length);
  await page.keyboard.press("0");
  assert.match(await text(page, "#selection"), /^All addresses/);
  await page.keyboard.press("/");
  await page.keyboard.type("DMA");
  await assertTable(
    page,
    report.ranges.filter((it) => it.src === 1),
  );
  await page.keyboard.press("Enter");
  assert.match(await text(page, "#selection"), /^0x80000000 – /);
});

on(
  "soc",
  "the wheel zooms about the pointer, and a drag with Shift moves",
  async (page, report) => {
    const seen = new Set([await text(page, "#selection")]);
    await page.mouse.move(...(await inMap(page, 0.5, 0.02)));
    const cell = await text(page, "#readout");
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
    await page.locator("#selection", { hasText: /^0x1000 / }).waitFor();
    assert.equal((await text(page, "#readout")).split("\n")[0], cell.split("\n")[0]);
    seen.add(await assertCells(page, report));
    await page.keyboard.down("Shift");
    await drag(page, [0.5, 0.5], [0.4, 0.2]);
    await page.keyboard.up("Shift");
    seen.add(await assertSelection(page, report, () => true));
    assert.equal(seen.size, 3);
    await page.mouse.dblclick(...(await inMap(page, 0.5, 0.5)));
    assert.equal(await text(page, "#selection"), [...seen][0]);
  },
);

on("soc", "names stay text", async (page, report) => {
  const name = report.ranges[0].region ?? "";
  assert(name.includes("</script>"));
  await page.mouse.move(...(await inMap(page, 0.1, 0.01)));
  assert.equal(await text(page, "#readout .name"), name);
  await page.fill("#search", "=1+1");
  assert.deepEqual(
    (await table(page, "#scroller")).map((row) => row.region),
    ["=1+1"],
  );
  assert.deepEqual(
    [await page.locator("script").count(), await page.locator("img").count()],
    [2, 0],
  );
});

test("soc: without script, the totals and the tables remain", async () => {
  const { page } = await open(browser, "soc.html", { javaScriptEnabled: false });
  assert.match(
    await text(page, "body"),
    /seen [\d,]+ = .*\(exact\).*Sources.*=1\+1.*Hot ranges.*0x1000/s,
  );
  assert.equal(await page.locator("#controls").isVisible(), false);
});

on("wide", "the table scrolls, sorts and searches through all ranges", async (page, report) => {
  const { ranges } = report;
  await assertTable(page, ranges);
  await page.locator("#scroller").press("PageDown");
  await assertTable(page, ranges.slice(16));
  await page.locator("#scroller").evaluate((it) => it.scrollTo(0, it.scrollHeight));
  await page
    .locator("#rows")
    .getByText(ranges[ranges.length - 1].address)
    .waitFor();
  await assertTable(page, ranges.slice(-16));
  const rising = ranges.toSorted((one, other) =>
    Number(BigInt(one.address) - BigInt(other.address)),
  );
  await page.getByRole("button", { name: "address", exact: true }).click();
  await assertTable(page, rising);
  await page.locator("[aria-sort] button").click();
  await assertTable(page, rising.toReversed());
  await page.getByRole("button", { name: "writes" }).click();
  await assertTable(
    page,
    rising.toSorted((one, other) => other.writes - one.writes),
  );
  const last = rising[rising.length - 1];
  await page.fill("#search", `0x${(BigInt(last.address) + 63n).toString(16)}`);
  await assertTable(page, [last]);
});

on(
  "wide",
  "a zoom reaches single ranges, and what was not measured is not offered",
  async (page, report) => {
    assert(await page.getByRole("radio", { name: "bytes" }).isDisabled());
    await assertCells(page, report);
    await page.click("#none-lanes");
    await page.getByLabel("6 other sources").check();
    assert.doesNotMatch(await assertSelection(page, report, (part) => part.src === null), /: 0 /);
    await page.click("#all-lanes");
    await page.mouse.move(...(await inMap(page, 1.05, 0.9)));
    for (const size of [/KiB\)|MiB\)/, /\(64 B\)/]) {
      const readout = await text(page, "#readout");
      assert.match(readout, size);
      await assertReadout(
        page,
        report.ranges.filter((it) => addressesIn(readout)(it.address)),
      );
      await page.locator("#figure").focus();
      for (let step = 0; step < 12; step++) await page.keyboard.press("a");
    }
    assert.match((await page.locator("#plot").textContent()) ?? "", /known only for .* together/);
  },
);

on(
  "coarse",
  "coarse counts have a row of their own, and bounds are called so",
  async (page, report) => {
    assert.match(await text(page, "#selection"), /1,500 accesses, unknown bytes.*\(exact\)/);
    await page.mouse.move(...(await inMap(page, 0.2, 0.1)));
    assert.equal(await assertReadout(page, partsIn(report, await text(page, "#readout"))), "500");
    assert.match(await text(page, "#readout"), /NOT exact/);
    await page.mouse.move(...(await inMap(page, 0.2, 0.99)));
    assert.match(await text(page, "#readout"), /only coarsely.*\s300\s/s);
    await page.mouse.move(...(await inMap(page, 0.99, 0.7)));
    assert.equal((await table(page, "#readout"))[0].bytes, "unknown");
    const bounds = (await table(page, "#scroller")).map((row) => row["at most"]);
    assert.deepEqual(
      bounds,
      report.ranges.map((it) => shown(it.at_most)),
    );
    assert.match(await text(page, "#found"), /NOT exact/);
    await page.click("#address-in");
    assert.match(await text(page, "#selection"), /NOT exact/);
  },
);

on("lossy", "without epochs there are the whole run's bars", async (page, report) => {
  assert.match(await text(page, "#selection"), /NOT exact/);
  await page.mouse.move(...(await inMap(page, 0.5, 0.5)));
  const readout = await text(page, "#readout");
  const count = await assertReadout(
    page,
    report.ranges.filter((it) => addressesIn(readout)(it.address)),
  );
  assert.notEqual(count, "0");
  assert.match(await text(page, "#found"), /may skew the shares/);
  assert.match(readout, /whole run.*NOT exact/s);
});
