// Every page of a real quick run, served and as a report.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { converse, folder, host, launch, program, tab, yonabe } from "./support.js";

const dir = folder();
const quick = ["--quick", "--teacher", program("yonabe-usi")];
// Enough games that some are held out.
yonabe(dir, "selfplay", ...quick, "--games", "600");
yonabe(dir, "run", ...quick, "--generations", "2", "--listen", "off");
fs.writeFileSync(path.join(dir, "yonabe.toml"), `[train]\ncommand = "${dir}/no<img/src=x>"`);
yonabe(dir, "run", ...quick, "--generations", "1", "--listen", "off");
const lost = path.join(folder(), "<b>lost.ki2");
fs.writeFileSync(lost, "先手：<img src=x>\n▲７六歩 △３四歩 ▲４四角 △同　角");
yonabe(dir, "review", lost, ...quick);
yonabe(dir, "report", "--beside-site");

const sql = (query) =>
  JSON.parse(execFileSync("sqlite3", ["-readonly", "-json", path.join(dir, "catalogue.sqlite"), query], { encoding: "utf8" }));

const children = [];
async function started(words) {
  children.push(converse("yonabe", [...words, "--listen", "0"]));
  return (await children.at(-1).ask("", "Dashboards: ")).at(-1).split(" ")[1];
}

const browser = await launch();
after(() => children.forEach((child) => child.close()));
after(() => browser.close());
const roots = {
  live: await started(["serve", "--dir", dir]),
  static: `${(await host(path.join(dir, "site"))).url}report/`,
};

for (const [kind, root] of Object.entries(roots)) {
  test(`every ${kind} page loads without an error and fits a phone, and every link leads somewhere`, async () => {
    const page = await tab(browser, { viewport: { width: 360, height: 700 } });
    const links = new Set([`${root}index.html`]);
    for (const link of links) {
      const response = await fetch(link);
      assert.equal(response.status, 200, link);
      const text = await response.text();
      assert.ok(kind === "live" || !text.includes(dir), `${link} shows a local path`);
      if (!/(\.html|\/)$/.test(link)) continue;
      await page.goto(link);
      if (text.includes("yonabe-manifest")) await page.waitForSelector("body[data-state=playing]");
      assert.deepEqual(page.problems, [], link);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${link} is too wide`);
      (await page.$$eval("a", (all) => all.map((it) => it.href))).forEach((href) => links.add(href));
    }
    for (const wanted of [/generation-3\.html/, /game-1-selfplay-1\.kifu/, /game-2-\d+-2\.html/, /net-\w+\.nnue/, /events-error/, /review-1\.html/]) {
      assert.ok([...links].some((link) => wanted.test(link)), String(wanted));
    }
  });

  test(`the ${kind} figures are the catalogue's`, async () => {
    const page = await tab(browser);
    await page.goto(root);
    const [{ promoted }] = sql("SELECT count(*) AS promoted FROM generations WHERE verdict = 'promoted'");
    assert.match(await page.textContent("h1"), new RegExp(`^3\\sgenerations, ${promoted}\\spromotion`));
    assert.match(await page.textContent(".alert"), /gave no net/);
    assert.match(await page.textContent(".events"), kind === "live" ? /no<img\/src=x>/ : /\[hidden]/);

    const gates = sql("SELECT * FROM matches JOIN generations ON number = generation WHERE purpose = 'gate'");
    assert.equal(gates.length, 2);
    for (const { generation, verdict, wins, draws, losses } of gates) {
      await page.goto(root);
      const cells = await page.locator(`#generations tr:has(a:text-is("${generation}")) td`).allTextContents();
      assert.deepEqual([cells[1], cells[3]], [verdict, String(wins + draws + losses)]);

      await page.goto(`${root}generation-${generation}.html`);
      const figure = (name) => page.locator(`dt:text-is("${name}") + dd`).first().textContent();
      const [{ games }] = sql(`SELECT sum(games) AS games FROM shards WHERE generation = ${generation}`);
      assert.deepEqual([await figure("Won–drawn–lost"), await figure("Games")], [`${wins}–${draws}–${losses}`, String(games)]);
    }
    await page.goto(`${root}generation-1.html`);
    assert.equal(await page.locator(".position .squares").count(), 6);
  });

  test(`a ${kind} review marks its blunder, and shows its names as text`, async () => {
    const page = await tab(browser);
    await page.goto(`${root}reviews.html`);
    await page.click('a:text-is("<b>lost.ki2")');
    await page.waitForSelector("#board .squares");
    assert.equal(await page.textContent("h1"), "<img src=x> against ?");
    assert.match(await page.textContent("tr[data-move='8h4d']"), /game blunder −\d+%/);
    assert.equal((await page.getAttribute("svg.white .line", "points")).split(" ").length, 1 + 4);
  });

  test(`a ${kind} game is replayed to its end`, async () => {
    const page = await tab(browser);
    await page.goto(`${root}generation-1.html`);
    await page.click(".games a >> nth=0");
    await page.waitForSelector("#board .squares");
    const last = page.locator("tr[data-move]").last();
    await last.click();
    assert.equal(await page.getAttribute("#board .arrived", "data-place"), (await last.getAttribute("data-move")).slice(2, 4));
    for (const side of ["black", "white"]) {
      assert.ok((await page.getAttribute(`svg.${side} .line`, "points")).split(" ").length > 2);
    }
  });
}

test("the overview follows a run from before its first generation, without being reloaded", async () => {
  const [page, run] = [await tab(browser), folder()];
  fs.writeFileSync(path.join(run, "yonabe.toml"), "[generation]\ngames = 9000");
  await page.goto(await started(["run", "--dir", run, "--threads", "1"]));
  await page.locator("#now", { hasText: /playing its games: \d+ of 9000 games, .+ left/ }).waitFor();
  assert.equal(await page.textContent("h1"), "No generation has finished yet");
  yonabe(run, "pause");
  await page.locator("#now", { hasText: "Daemon paused" }).waitFor();
  assert.deepEqual(page.problems, []);
  yonabe(run, "stop");
});
