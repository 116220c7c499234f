// The recipes of docs/embedding.md, under the bundlers themselves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { build, createServer } from "vite";

import { host, launch, publishedRun, tab } from "./support.js";

const site = path.join(publishedRun(), "site");
const browser = await launch();
after(() => browser.close());

/** It is made inside the repository, so that it finds the packages. */
function project(name) {
  const dir = path.resolve(fs.mkdtempSync(`target/${name}-`));
  after(() => fs.rmSync(dir, { recursive: true }));
  fs.cpSync(path.join(import.meta.dirname, "recipes", name), dir, { recursive: true });
  ["public/shogi", "src/shogi"].forEach((to) => fs.cpSync(site, path.join(dir, to), { recursive: true }));
  return dir;
}

/** Vite sets NODE_ENV in this process, where Next.js would find it. */
const BUILD_ENV = { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
const run = (cwd, name, ...words) =>
  execFileSync(path.resolve("node_modules/.bin", name), words, { cwd, encoding: "utf8", env: { ...process.env, ...BUILD_ENV } });

async function plays(url, threads) {
  const page = await tab(browser);
  await page.goto(url);
  assert.match(await page.getAttribute("[data-live]", "data-live"), /^\d[a-i]\d[a-i]$/);
  await page.dragAndDrop('[data-place="7g"]', '[data-place="7f"]');
  await page.waitForSelector('yonabe-board[position^="startpos moves 7g7f "]');
  assert.deepEqual([await page.title(), page.problems], [`threads ${threads}`, []]);
  assert.equal(await page.locator(".squares").evaluate((it) => getComputedStyle(it).display), "grid");
  await page.context().close();
}

async function playsWhenHosted(dir) {
  await plays((await host(dir, { prefix: "/" })).url, 1);
  await plays((await host(dir, { prefix: "/", isolated: true })).url, 2);
}

test("the module and the board work under Vite, served and built, and their types check", async (t) => {
  const root = project("vite");
  run(root, "tsc", "--ignoreConfig", "--noEmit", "--strict", "--target", "es2023", "--module", "preserve", "src/main.ts");
  const server = await createServer({ root, logLevel: "warn", server: { host: "127.0.0.1" } });
  t.after(() => server.close());
  await plays((await server.listen()).resolvedUrls.local[0], 1);
  await build({ root, logLevel: "warn" });
  await playsWhenHosted(path.join(root, "dist"));
});

test("the module and the board work under Next.js", async () => {
  const root = project("next");
  run(root, "next", "build");
  await playsWhenHosted(path.join(root, "out"));
});
