// Every page of a real quick run, served and as a report.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { configure, open, QUICK, started } from "./dashboards-support.js";
import { folder, host, program, yonabe } from "./support.js";

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };
const LAPTOP = { viewport: { width: 1280, height: 640 } };

const dir = folder();
const teacher = ["--teacher", program("yonabe-usi")];
// Enough games that some are held out.
yonabe(dir, "selfplay", ...QUICK, ...teacher, "--games", "300");
yonabe(dir, "run", ...QUICK, ...teacher, "--generations", "2");
configure(dir, `retries = 0\n[train]\ncommand = "${dir}/no<img/src=x>"`);
assert.throws(() => yonabe(dir, "run", ...QUICK, ...teacher, "--generations", "1"), /gave up/);
const lost = path.join(folder(), "<b>lost.ki2");
fs.writeFileSync(lost, "先手：<img src=x>\n▲７六歩 △３四歩 ▲２六歩 △８四歩 ▲４四角 △同　角");
yonabe(dir, "review", lost, "--quick", ...teacher);
yonabe(dir, "report", "--beside-site");

const sql = (query) =>
  JSON.parse(execFileSync("sqlite3", ["-readonly", "-json", path.join(dir, "catalogue.sqlite"), query], { encoding: "utf8" }));

const roots = {
  live: await started(dir, "serve"),
  static: `${(await host(path.join(dir, "site"))).url}report/`,
};

/** The number of the move that the viewer shows. */
const shown = (page) => page.$eval("tbody [aria-current]", (row) => row.sectionRowIndex);

for (const [kind, root] of Object.entries(roots)) {
  test(`every ${kind} page loads without an error and fits a phone, and every link leads somewhere`, async () => {
    const page = await open(root, PHONE);
    const links = new Set([`${root}index.html`]);
    for (const link of links) {
      const response = await fetch(link);
      assert.equal(response.status, 200, link);
      const text = await response.text();
      assert.ok(kind === "live" || !text.includes(dir), `${link} shows a local path`);
      // One game of each match stands for the rest.
      if (!/(\.html|\/)$/.test(link) || /game-\d+-\w+-[^1]/.test(link)) continue;
      await page.goto(link);
      if (text.includes("yonabe-manifest")) await page.waitForSelector("body[data-state=playing]");
      await page.$$eval("main details", (folds) => folds.forEach((fold) => (fold.open = true)));
      assert.deepEqual(page.problems, [], link);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${link} is too wide`);
      (await page.$$eval("a", (all) => all.map((it) => it.href))).forEach((href) => links.add(href.split("#")[0]));
    }
    for (const wanted of [/generation-3\.ja\.html/, /game-1-selfplay-1\.kifu/, /game-2-\d+-2\.html/, /net-\w+\.nnue/, /nights-1/, /review-1\.html/]) {
      assert.ok([...links].some((link) => wanted.test(link)), String(wanted));
    }
  });

  test(`the ${kind} figures are the catalogue's`, async () => {
    const page = await open(root);
    const problem = await page.textContent("#problems");
    assert.match(problem, /The daemon stopped with an error/);
    assert.equal(problem.includes("no<img/src=x>"), kind === "live");

    const gates = sql("SELECT * FROM matches JOIN generations ON number = generation WHERE purpose = 'gate'");
    assert.equal(gates.length, 2);
    for (const { generation, verdict, wins, draws, losses } of gates) {
      await page.goto(root);
      const cells = await page.locator(`#generation-${generation} td`).allTextContents();
      assert.deepEqual([cells[1].split(" ")[0], cells[3]], [verdict, String(wins + draws + losses)]);

      await page.goto(`${root}generation-${generation}.html`);
      const figure = (name) => page.locator(`dt:text-is("${name}") + dd`).first().textContent();
      const [{ games }] = sql(`SELECT sum(games) AS games FROM shards WHERE generation = ${generation}`);
      assert.deepEqual([await figure("Won–drawn–lost"), await figure("Games")], [`${wins}–${draws}–${losses}`, String(games)]);
    }
    await page.goto(`${root}generation-1.html`);
    assert.equal(await page.locator(".position .squares").count(), 6);
  });

  test(`a ${kind} review opens before its worst blunder, and counts its blunders once`, async () => {
    const page = await open(`${root}reviews.html`);
    const listed = Number(await page.textContent("tr:has(a) td:last-child"));
    await page.click("a.row");
    await page.waitForSelector("#board .squares");
    assert.equal(await page.textContent("h1"), kind === "live" ? "▲<img src=x> against △White" : "▲Black against △White");
    assert.match(await page.textContent("tr[aria-current][data-move='8h4d']"), /blunder −\d+%/);
    assert.equal(await page.getAttribute("#board .arrived", "data-place"), "8d");
    assert.equal(await page.getAttribute(".arrows .played", "data-move"), "8h4d");
    assert.equal(await page.locator(".arrows .best").count(), 1);
    const counts = await Promise.all(["#blunders a", ".moves .badge", "#graph .dot"].map((it) => page.locator(it).count()));
    assert.deepEqual(counts, [listed, listed, listed]);
  });
}

test("a game is stepped through by buttons, keys and its graph, and its move survives Back", async () => {
  const page = await open(`${roots.live}generation-1.html`, PHONE);
  await page.click(".games a >> nth=1");
  await page.waitForSelector("#board .squares");
  assert.equal(await page.textContent("h1"), "▲Champion against △Candidate");
  await page.click("#forward");
  await page.keyboard.press("ArrowRight");
  assert.equal(await shown(page), 2);

  const { x, y, width, height } = await page.locator("#graph").boundingBox();
  await page.touchscreen.tap(x + width * 0.6, y + height / 2);
  const [tapped, row] = [await shown(page), page.locator("tbody [aria-current]")];
  const mark = await page.locator("#graph .shown").first().boundingBox();
  assert.ok(Math.abs(mark.x - (x + width * 0.6)) < width / 40);
  assert.equal(await page.getAttribute("#board .arrived", "data-place"), (await row.getAttribute("data-move")).slice(2, 4));
  const [line, score] = await row.evaluate(({ dataset }) => (dataset.first ? ["first", dataset.first] : ["second", dataset.second]));
  assert.ok((await page.getAttribute(`svg.${line} .line`, "points")).includes(` ${await page.getAttribute("#graph .shown", "x1")},`));
  assert.match(await row.textContent(), new RegExp(`${Math.abs(score)}|mate`));

  await page.click("a.home");
  await page.goBack();
  await page.waitForSelector("#board .squares");
  assert.deepEqual([await shown(page), new URL(page.url()).hash], [tapped, `#${tapped}`]);
  await page.keyboard.press("End");
  assert.equal(await shown(page), (await page.locator("tr[data-move]").count()) + 1);
});

test("the board, its buttons and the graph are all on the first screen of a phone and of a laptop", async () => {
  for (const device of [PHONE, LAPTOP]) {
    for (const name of ["game-1-selfplay-1.html", "review-1.ja.html"]) {
      const page = await open(roots.live + name, device);
      await page.waitForSelector("#board .squares");
      for (const part of ["#board", ".controls", "#graph"]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(y + height <= device.viewport.height, `${part} of ${name} ends at ${y + height}`);
      }
    }
  }
});

test("each net's play page keeps its own game, and its KIF names that net", async () => {
  const [first, second] = sql("SELECT id FROM nets WHERE generation NOT NULL").map((net) => net.id);
  const page = await open(roots.live);
  const visit = async (id) => {
    await page.goto(`${roots.live}net-${id}.html`);
    await page.waitForSelector("body[data-state=playing]");
    return (await page.locator("#moves button").count()) - 1;
  };
  await visit(first);
  for (const place of ["7g", "7f"]) await page.click(`[data-place="${place}"]`);
  await page.waitForSelector("#moves button:nth-child(3)");
  assert.deepEqual([await visit(second), await visit(first)], [0, 2]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.ok(fs.readFileSync(await download.path(), "utf8").includes(first.slice(0, 8)));
});

test("a report that is opened from disk is styled, and says why it has no boards", async () => {
  const file = (name) => pathToFileURL(path.join(dir, "site/report", name)).href;
  const page = await open(file("index.html"));
  assert.equal(await page.$eval("nav", (nav) => getComputedStyle(nav).display), "flex");
  await page.goto(file("review-1.html"));
  await page.getByText("The board cannot be drawn").waitFor();
  assert.match(await page.innerText(".moves"), /8h4d/);
  await page.goto(file(`net-${sql("SELECT id FROM nets WHERE generation = 1")[0].id}.html`));
  await page.getByText("The engine cannot run from a file on disk").waitFor();
});

test("the overview follows a run from before its first generation, without being reloaded", async () => {
  const run = folder();
  configure(run, "[generation]\ngames = 9000");
  const page = await open(await started(run, "run", "--threads", "1"));
  await page.locator("#now", { hasText: /playing its games: \d+ of 9000 games, .+ left/ }).waitFor();
  assert.equal(await page.textContent("h1"), "Tonight so far: no generation finished");
  yonabe(run, "pause");
  await page.locator("#now", { hasText: "The daemon is paused" }).waitFor();
  assert.deepEqual(page.problems, []);
  yonabe(run, "stop");
  await page.locator("#offline").waitFor();
});
