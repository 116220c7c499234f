// How the play page arrives: failures, the service worker, and new nets.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { folder, host, program, until, yonabe } from "../support.js";
import { move, newTab, plies, site, state, status } from "./visitor.js";

const spoil = (server, ending, how) => (server.tamper = (name, bytes) => (name.endsWith(ending) ? how(bytes) : bytes));
const unplug = (server) => (server.tamper = () => (response) => response.destroy());
const workers = (page) => page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).map((it) => it.active?.scriptURL));

/** Visits the play page, and waits until it has been kept for offline play. */
async function visited(url) {
  const page = await newTab();
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  await page.goto(url);
  await state(page, "playing");
  await until(() => page.evaluate(async () => (await navigator.serviceWorker.ready) && Boolean(await caches.match("manifest.json"))));
  return page;
}

/** A copy of the site, with these files of the owner's. */
function siteWith(files) {
  const dir = folder();
  fs.cpSync(site, dir, { recursive: true });
  Object.entries(files).forEach(([name, text]) => fs.writeFileSync(path.join(dir, name), text));
  return dir;
}

test("a first visit takes at most 1.5 MB with no compression, all that is kept for offline play included", async () => {
  const server = await host(site);
  await visited(server.url);
  assert.ok(server.bytes <= 1.5e6, `${server.bytes} bytes`);
});

test("a file that is refused, damaged, stalled or cut off is named in the page's language, and can be tried again", async () => {
  const [page, server] = [await newTab({ locale: "ja" }), await host(site, { maxAge: 0 })];
  const fails = async (ending, how, detail) => {
    spoil(server, ending, how);
    await (page.url() === server.url ? page.click("#retry") : page.goto(server.url));
    await page.locator("#detail", { hasText: detail }).waitFor();
    assert.deepEqual([await status(page), await page.locator(".movable").count()], ["エンジンを読み込めませんでした。", 0]);
  };
  await fails("worker.js", () => 404, /worker\.js を取得できません/);
  await fails(".json", () => Buffer.from("<html>"), /manifest\.json を読み取れません/);
  await fails(".nnue", () => 503, /nnue を取得できませんでした（HTTP 503）/);
  await fails(".nnue", (bytes) => bytes.fill(0, 5000, 5100), /nnue が壊れています/);
  await fails(".bin", (bytes) => bytes.subarray(0, 5000), /bin が壊れています/);
  await page.evaluate(() => {
    const { setTimeout } = globalThis;
    globalThis.setTimeout = (act, delay) => setTimeout(act, globalThis.isPatient ? delay : Math.min(delay, 2000));
  });
  await fails(".nnue", (bytes) => (response) => response.write(bytes.subarray(0, 5000)), /nnue の受信が止まりました/);

  await page.evaluate(() => (globalThis.isPatient = true));
  server.tamper = (_, bytes) => bytes;
  await page.click("#retry");
  await state(page, "playing");
});

test("a script that does not arrive leaves a way to try again", async () => {
  const [page, server] = [await newTab(), await host(site)];
  spoil(server, "board.js", () => 503);
  await page.goto(server.url);
  server.tamper = (_, bytes) => bytes;
  await page.click(".broken #stuck a");
  await state(page, "playing");
});

test("after one visit the page plays offline, and after two it has threads without the host's headers", async () => {
  const server = await host(site, { maxAge: 0 });
  const page = await visited(server.url);
  for (const [isOnline, threads, usi, count] of [[false, 1, "1g1f", 2], [true, 2, "9g9f", 4], [false, 2, "5i5h", 6]]) {
    if (isOnline) server.tamper = (_, bytes) => bytes;
    else unplug(server);
    await page.reload();
    await state(page, "playing");
    assert.match(await page.textContent("#net"), new RegExp(`threads ${threads}`));
    await move(page, usi);
    await plies(page, count);
    if (isOnline) await until(() => page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).some(({ url }) => url.endsWith("threads.bin"))));
  }
});

test("a new net shows after a reload, whatever the host and the service worker have cached", async () => {
  const netOf = (dir) => JSON.parse(fs.readFileSync(path.join(dir, "manifest.json"))).net;
  const [dir, run, rescaled] = [siteWith({}), folder(), path.join(folder(), "rescaled.nnue")];
  execFileSync(program("yonabe"), ["net", "convert", path.join(site, netOf(site).file), rescaled, "--to", "yonabe", "--fv-scale", "19"]);
  yonabe(run, "run", "--from", rescaled, "--generations", "0", "--listen", "off");
  const page = await visited((await host(dir)).url);

  fs.cpSync(path.join(run, "site"), dir, { recursive: true });
  const { id } = netOf(dir);
  assert.notEqual(id, netOf(site).id);
  await page.reload();
  await state(page, "playing");
  assert.match(await page.textContent("#net"), new RegExp(id.slice(0, 12)));
  const cachedNets = () =>
    page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).flatMap(({ url }) => url.match(/\w+(?=\.nnue)/) ?? []));
  await until(async () => String(await cachedNets()) === id);
});

test("the owner's pages get neither the headers nor the cache, and a page of theirs in its place ends the service worker", async () => {
  const dir = siteWith({ "blog.html": "<p>first" });
  const server = await host(dir, { maxAge: 0 });
  const page = await visited(server.url);
  await page.goto(`${server.url}blog.html`);
  assert.deepEqual(await page.evaluate(async () => [crossOriginIsolated, Boolean(await caches.match("blog.html"))]), [false, false]);

  fs.writeFileSync(path.join(dir, "index.html"), "<p>mine");
  await page.goto(server.url);
  assert.deepEqual([await page.textContent("p"), await page.evaluate(() => crossOriginIsolated), await workers(page)], ["mine", false, []]);
});

test("a service worker of the owner's is left in place", async () => {
  const server = await host(siteWith({ "blog.html": "<p>first", "own.js": "" }));
  const page = await newTab();
  await page.goto(`${server.url}blog.html`);
  await page.evaluate(async () => (await navigator.serviceWorker.register("own.js")) && Boolean(await navigator.serviceWorker.ready));
  await page.goto(server.url);
  await state(page, "playing");
  await move(page, "1g1f");
  await plies(page, 2);
  assert.deepEqual(await workers(page), [`${server.url}own.js`]);
});
