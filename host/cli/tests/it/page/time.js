// For `make bench`: prints how long a page takes to open, to sort and to search, in seconds.

import { launch, open, settled } from "./browser.js";

const [file, rounds, search] = process.argv.slice(2);
const browser = await launch();
const runs = [];
for (let round = 0; round < Number(rounds); round++) {
  const { page, faults } = await open(browser, file);
  /** From the start of the navigation to the first frame with a full table. */
  const finished = async () => {
    await settled(page);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    return (await page.evaluate(() => performance.now())) / 1000;
  };
  const opened = await finished();
  const all = await page.textContent("#found");
  await page.getByRole("button", { name: "bytes" }).dispatchEvent("click");
  const sorted = await finished();
  await page.fill("#search", search);
  const searched = await finished();
  const found = await page.textContent("#found");
  runs.push({ open: opened, sort: sorted - opened, search: searched - sorted, all, found, faults });
  await page.close();
}
await browser.close();
console.log(JSON.stringify(runs));
