// Opens pages in headless Chromium: the one that $CHROMIUM names, or `chromium` on the path.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export function launch() {
  const find = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? find(),
    args: ["--disable-quic"],
  });
}

/**
 * Also gives a list of what goes wrong on the page: errors, dialogs and attempts to fetch.
 * @param {Browser} browser @param {string} file @param {BrowserContextOptions} options
 */
export async function open(browser, file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}

/** Waits for a long table, which follows the picture. @param {Page} page */
export const settled = (page) => page.waitForFunction(() => !document.querySelector("[aria-busy]"));
