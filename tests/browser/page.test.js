// The play page, on a published folder.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { folder, host, launch, program, publishedRun, tab, yonabe } from "./support.js";

const site = path.join(publishedRun(), "site");
const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
const state = (page, ...states) => page.waitForSelector(states.map((it) => `body[data-state=${it}]`).join());
const place = (page, name) => page.locator(`[data-place="${name}"]`);
const moves = (page) => page.locator("#moves option").allTextContents().then((rows) => rows.slice(1));

/** The page, with these moves as its saved game. */
async function resumed(played, { side = "b", options, saved } = {}) {
  const [page, { url }] = [await tab(browser, options), await host(site)];
  const game = saved ?? { version: 1, side, level: 1, started: 0, moves: played.split(" ").filter(Boolean), scores: [], ending: null };
  await page.addInitScript((game) => (localStorage["yonabe /someone/shogi/"] ??= JSON.stringify({ game })), game);
  await page.goto(url);
  await state(page, "playing", "over");
  return page;
}

async function savedKif(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return fs.readFileSync(await download.path(), "utf8");
}

for (const isolated of [false, true]) {
  test(`a whole game is played by ${isolated ? "mouse, with" : "touch, without"} isolation`, async () => {
    const [page, server] = [await tab(browser, isolated ? {} : PHONE), await host(site, { isolated })];
    await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
    const press = (locator) => (isolated ? locator.click({ force: true }) : locator.tap({ force: true }));
    await page.goto(server.url);
    await state(page, "playing");
    assert.ok(server.bytes < 2e6, `a first visit took ${server.bytes} bytes`);
    assert.match(await page.textContent("#net"), isolated ? /threads 2/ : /threads 1/);

    await page.click("#new");
    await page.check(`[name=side][value=${isolated ? "w" : "b"}]`);
    await page.check('[name=level][value="3"]');
    await page.click("#setup .main");
    for (let turn = 0; await state(page, "playing", "over").then(() => page.isEnabled("#resign")); turn++) {
      for (const choices of ["#board .movable, .stand button:enabled", "#board .target"]) {
        const all = page.locator(choices);
        await press(all.nth((7 * turn) % (await all.count())));
      }
      if (await page.isVisible(".choice")) await press(page.locator(".choice button").first());
    }
    assert.equal(await page.textContent("#status"), "You lose by checkmate");
    const [kif, plies] = [await savedKif(page), (await moves(page)).length];
    assert.match(kif, new RegExp(`\\n +${plies} .+\\n +${plies + 1} 詰み\\n$`));
    assert.deepEqual(page.problems, []);
  });
}

test("a promotion shows after a reload, whatever the host lets be cached", async () => {
  const dir = folder();
  // Any net that has learnt anything beats one that has learnt from two games.
  const quick = ["--quick", "--teacher", program("yonabe-usi")];
  yonabe(dir, "selfplay", ...quick, "--from-scratch", "--games", "2");
  yonabe(dir, "relabel", ...quick);
  yonabe(dir, "train", "--quick");
  const [run, weak] = [folder(), path.join(dir, "nets", fs.readdirSync(path.join(dir, "nets"))[0])];
  const start = ["run", ...quick, "--listen", "off", "--from", weak, "--generations"];
  yonabe(run, ...start, "0");

  const [page, { url }] = [await tab(browser), await host(path.join(run, "site"))];
  await page.goto(url);
  await state(page, "playing");
  assert.match(await page.textContent("#net"), /generation 0/);
  const status = () => JSON.parse(yonabe(run, "status", "--json"));
  while (status().promotions === 0 && status().generation < 20) yonabe(run, ...start, "1");

  await page.reload();
  await state(page, "playing");
  assert.match(await page.textContent("#net"), new RegExp(`${status().champion.id.slice(0, 12)} · generation [1-9]`));
});

test("the keyboard moves, chooses a promotion and drops", async () => {
  const page = await resumed("7g7f 3c3d");
  const keys = async (names) => {
    for (const name of names.split(" ")) await page.keyboard.press(name.length > 5 || name === "Enter" ? name : `Arrow${name}`);
  };
  await page.focus("#language");
  await page.keyboard.press("Tab");
  await keys("Up Left Left Left Enter");
  assert.deepEqual(await page.locator(".target").evaluateAll((all) => all.map((it) => it.dataset.place)), ["2b", "3c", "4d", "5e", "6f", "7g"]);
  await keys(`${"Up Right ".repeat(6)}Enter Escape Enter ${"Up Right ".repeat(6)}Enter Enter`);
  await page.waitForSelector("#moves option:nth-child(5)", { state: "attached" });
  await state(page, "playing");
  await place(page, "B*").focus();
  await keys("Enter Enter");
  await page.waitForSelector("#moves option:nth-child(6)", { state: "attached" });
  const played = await moves(page);
  assert.deepEqual([played[2], played[4].slice(0, 5)], ["3\u2002☗B88x22+", "5\u2002☗B*"]);
});

test("a game survives a reload, can be taken back, looked through and resigned, in Japanese", async () => {
  const page = await resumed("7g7f 3c3d 8h2b+ 3a2b", { options: { locale: "ja" } });
  await place(page, "B*").click();
  await place(page, "4e").click();
  await page.waitForSelector("#moves option:nth-child(7)", { state: "attached" });
  await page.check("#shows-graph");
  const before = await moves(page);
  await page.reload();
  await state(page, "playing");
  assert.deepEqual(await moves(page), before);
  assert.match(await page.textContent("#score"), /☗ [+−]\d+/);

  await page.click("#undo");
  await page.click("#back");
  assert.deepEqual([await place(page, "2b").getAttribute("aria-label"), await page.locator(".movable").count()], ["２二, 先手 馬", 0]);
  await page.click("#resign");
  await page.click("#resigning .main");
  assert.match(await page.textContent("#status"), /あなたの負け.*投了/);
  assert.match(await savedKif(page), / {3}3 ２二角成\(88\)\n {3}4 同\u3000銀\(31\)\n {3}5 投了\n$/);
  await page.click("#language");
  assert.equal(await page.textContent("#status"), "You lose by resignation");
});

test("repetition, perpetual check and a win are told apart", async () => {
  for (const [played, side, status] of [
    ["5i5h 5a5b 5h5i 5b5a ".repeat(3), "b", "A draw by repetition"],
    [`7g7f 3c3d 8h2b+ 5c5d 2g2f 4c4d 2b3c 5a6b 3c4d ${"6b5a 4d3c 5a6b 3c4d ".repeat(3)}`, "w", "You win by perpetual check"],
    ["7g7f 6a7b 8h3c+ 4a4b 3c4b 5a6a G*5b", "b", "You win by checkmate"],
  ]) {
    assert.match(await (await resumed(played, { side })).textContent("#status"), new RegExp(status));
  }
});

test("a saved game that is not one is said to be lost", async () => {
  for (const page of [await resumed("7g7e"), await resumed("", { saved: 7 })]) {
    assert.ok(await page.isVisible("#notice"));
    assert.deepEqual(await moves(page), []);
  }
});

test("weights that fail to arrive, or arrive wrong, are reported and can be tried again", async () => {
  const [page, server] = [await tab(browser), await host(site)];
  const spoil = (how) => (server.tamper = (name, bytes) => (name.endsWith(".nnue") ? how(bytes) : bytes));
  spoil(() => 503);
  await page.goto(server.url);
  await state(page, "failed");
  assert.match(await page.textContent("#detail"), /nnue: HTTP 503/);

  spoil((bytes) => bytes.fill(0, 5000, 5100));
  await page.click("#retry");
  await page.waitForSelector("#detail:has-text('SHA-256')");
  assert.equal(await page.locator(".movable").count(), 0);

  spoil((bytes) => bytes);
  await page.click("#retry");
  await state(page, "playing");
});
