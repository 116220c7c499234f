// A published site, a browser, and what a visitor does on the play page.

import fs from "node:fs";
import path from "node:path";
import { after, afterEach } from "node:test";

import { START } from "../../../web/assets/shogi.js";
import { host, launch, publishedRun, tab } from "../support.js";

export const site = path.join(publishedRun(), "site");
const browser = await launch();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => browser.close());

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** With no graphics card, most of a test's time goes into painting, so the window is small. */
export const newTab = (options) => tab(browser, { viewport: { width: 640, height: 360 }, ...options });
export const state = (page, ...states) => page.waitForSelector(states.map((it) => `body[data-state=${it}]`).join());
export const place = (page, name) => page.locator(`[data-place="${name}"]`);
export const status = (page) => page.textContent("#status");
export const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.dataset.place || document.activeElement.dataset.move);
export const arrows = (page) => page.$$eval(".arrows g", (all) => all.map((it) => `${it.getAttribute("class")} ${it.dataset.move}`));

/** The rows of the move list, without their numbers. */
export const moves = (page) => page.$$eval("#moves button", (rows) => rows.slice(1).map((row) => row.textContent.replace(/^\d+ /, "")));

/** Waits until the game has this many moves, and the engine is done with them. */
export async function plies(page, count) {
  await page.waitForSelector(`#moves button:nth-child(${count + 1}):last-child`);
  await state(page, "playing", "over");
}

/** Makes a move that needs no choice of promotion, with two clicks. */
export async function move(page, usi) {
  await place(page, usi.slice(0, 2)).click();
  await place(page, usi.slice(2, 4)).click();
}

/** Presses a button of a dialog. A click would have to wait for the guard against double taps. */
export const answer = (page, selector) => page.press(selector, "Enter");

export async function resign(page) {
  await page.click("#resign");
  await answer(page, "#agree");
  await state(page, "over");
}

/** The play page, with `storage` as what the browser has kept. */
export async function visit(storage = {}, options = {}) {
  const [page, { url }] = [await newTab(options), await host(site)];
  await page.addInitScript((storage) => {
    // Firefox runs this in its blank page too, which has no storage.
    if (location.protocol === "http:" && localStorage.length === 0) Object.entries(storage).forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value)));
  }, storage);
  await page.goto(url);
  await state(page, "playing", "over");
  return page;
}

/** The play page, with these moves as its saved game. */
export function resumed(played, facts = {}, options = {}) {
  const moves = played.split(" ").filter(Boolean);
  const game = { version: 2, id: "a", started: 0, start: START, moves, scores: [], ending: null, side: "b", opponent: "10", ...facts };
  const prefix = "yonabe /someone/shogi/manifest.json";
  return visit({ [`${prefix} game a`]: game, [`${prefix} open`]: "a" }, options);
}

export async function savedKif(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const file = await download.path();
  const text = fs.readFileSync(file, "utf8");
  fs.rmSync(file);
  return text;
}
