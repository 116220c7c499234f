// A browser, and runs whose dashboards it can open.

import fs from "node:fs";
import path from "node:path";
import { after, afterEach } from "node:test";

import { converse, launch, tab } from "./support.js";

// Each folder is removed by a listener of its own.
process.setMaxListeners(100);

const browser = await launch();
const children = [];
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => children.forEach((child) => child.close()));
after(() => browser.close());

export const QUICK = ["--quick", "--listen", "off"];

/** @type {(dir: string, text: string) => void} */
export const configure = (dir, text) => fs.writeFileSync(path.join(dir, "yonabe.toml"), text);

/**
 * Starts a command that serves the dashboards, and gives their address.
 * @param {string} dir
 * @param {...string} words
 */
export async function started(dir, ...words) {
  children.push(converse("yonabe", [...words, "--dir", dir, "--listen", "0"]));
  return (await children.at(-1).ask("", "Dashboards: ")).at(-1).split(" ")[1];
}

/**
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(url, options) {
  const page = await tab(browser, options);
  await page.goto(url);
  return page;
}
