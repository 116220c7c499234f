// The ES module, as somebody with a board of their own would use it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { converse, host, publishedRun, yonabe } from "../support.js";
import { newTab, site } from "./visitor.js";

fs.writeFileSync(path.join(site, "own.html"), '<!DOCTYPE html><html lang="ja"><link rel="icon" href="data:,"><body style="width: 400px">');

async function withEngine(options, hosting) {
  const [page, { url }] = [await newTab(), await host(site, hosting)];
  await page.goto(`${url}own.html`);
  await page.evaluate(async (options) => {
    const { Engine } = await import("./yonabe.js");
    globalThis.engine = await Engine.load(options);
  }, options);
  return page;
}

test("WASM and native agree on move, score and nodes in 1,000 positions", async () => {
  const page = await withEngine({ slice: Infinity, hashMiB: 1 });
  const ours = await page.evaluate(async () => {
    const { engine } = globalThis;
    const results = new Map();
    for (let moves = [], seed = 1; results.size < 1000; ) {
      const position = `startpos moves ${moves.join(" ")}`;
      const rules = await engine.setPosition(position);
      if (rules.ending || rules.canDeclare) {
        moves = [];
        continue;
      }
      await engine.newGame();
      const { move, nodes, lines } = await engine.search({ depth: 6 });
      const score = lines[0].mate === null ? `cp ${lines[0].cp}` : `mate ${lines[0].mate}`;
      results.set(position, `${move} ${score} ${nodes}`);
      seed = (seed * 48271) % 2147483647;
      moves.push(seed % 8 === 0 ? rules.moves[(seed >> 3) % rules.moves.length] : move);
    }
    return [...results];
  });

  const native = converse("yonabe-usi");
  after(native.close);
  await native.ask("setoption name USI_Hash value 1\nisready", "readyok");
  for (const [position, result] of ours) {
    const [info, best] = (await native.ask(`usinewgame\nposition ${position}\ngo depth 6`, "bestmove")).slice(-2);
    const [, score, nodes] = info.match(/score (\w+ -?\d+) .*nodes (\d+)/);
    assert.equal(result, `${best.split(" ")[1]} ${score} ${nodes}`, position);
  }
});

for (const isolated of [false, true]) {
  test(`an endless search reports and stops, ${isolated ? "on three threads" : "on one"}`, async () => {
    const page = await withEngine({ threads: 3 }, { isolated });
    const { threads, first, second, legal } = await page.evaluate(async () => {
      const { engine } = globalThis;
      const { moves } = await engine.setPosition("startpos moves 7g7f");
      const first = await engine.search({}, ({ lines }) => lines[0].depth >= 10 && engine.stop());
      return { threads: engine.threads, first, second: await engine.search({ nodes: 5000, lines: 3 }), legal: moves };
    });
    assert.equal(threads, isolated ? 3 : 1);
    assert.ok(legal.includes(first.move) && legal.includes(second.move) && second.lines.length === 3);
    assert.deepEqual(page.problems, []);
  });
}

test("a bad call is refused in a sentence, and the engine goes on", async () => {
  const page = await withEngine({});
  for (const [call, outcome] of [
    ['engine.setPosition("startpos moves 7g7e")', /7g7e is illegal in lnsg/],
    ['engine.setPosition("sfen nonsense")', /SFEN/],
    ["engine.setPosition({})", /the position must be a string such as "startpos moves 7g7f", not this Object/],
    ["engine.search(1000)", /the limits of search must be an object with any of movetime, .*, not 1000/],
    ["engine.search({ movetime: NaN })", /movetime must be a number of milliseconds, from 0 up, not NaN/],
    ['engine.search({ nodes: "5" })', /nodes must be a whole number, from 0 up, not "5"/],
    ["engine.search({ deep: 3 })", /the limits of search can have movetime, .*, but not deep/],
    ["engine.search({ level: 11 })", /level must be a whole number from 1 to 10, not 11/],
    ["engine.search({ depth: 1 }, 5)", /must be a function, not 5/],
    ["engine.constructor.load({ hashMiB: -1 })", /hashMiB must be a whole number from 0 to 512, not -1/],
    ['engine.constructor.load({ manifest: "own.html" })', /own.html is not a manifest/],
    ["engine.search({ depth: 1, movetime: undefined, nodes: Infinity })", /^fine$/],
    ["(engine.close(), engine.search())", /the engine has been closed/],
  ]) {
    assert.match(await page.evaluate(`${call}.then(() => "fine", String)`), outcome);
  }
});

test("a level needs no other limit, varies its moves, and uses the book only from 5 up", async () => {
  const page = await withEngine({ threads: 2 }, { isolated: true });
  const [legal, low, high] = await page.evaluate(async () => {
    const { engine } = globalThis;
    const [{ moves }, low] = [await engine.setPosition("startpos"), []];
    while (low.length < 30) low.push(await engine.search({ level: 4, book: true }));
    return [moves, low, await engine.search({ level: 5, book: true })];
  });
  assert.ok(low.every(({ move, book }) => legal.includes(move) && !book) && high.book);
  assert.ok(new Set(low.map(({ move }) => move)).size > 1);
});

test("<yonabe-board> shows a position, offers the moves that it is given, and reports the one that is made", async () => {
  const page = await withEngine({});
  await page.evaluate(async () => {
    // As a framework would, it sets the properties before the element is defined.
    const board = document.body.appendChild(document.createElement("yonabe-board"));
    const position = "startpos moves 7g7f 3c3d";
    Object.assign(board, await globalThis.engine.setPosition(position), { position, arrows: [{ move: "2g2f" }] });
    globalThis.made = new Promise((resolve) => board.addEventListener("yonabe-move", ({ detail }) => resolve(detail)));
    await import("./yonabe-board.js");
    await new Promise((resolve) => (board.shadowRoot.querySelector("link").onload = resolve));
  });
  assert.equal(await page.locator('.arrows [data-move="2g2f"]').count(), 1);
  await page.dragAndDrop('[data-place="8h"]', '[data-place="2b"]');
  assert.equal(await page.getAttribute(".choice", "aria-label"), "成る?");
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => globalThis.made), "8h2b+");
  assert.deepEqual(page.problems, []);
});

test("the page in the manual plays a move and gets an answer", async () => {
  const [, html] = fs.readFileSync("docs/embedding.md", "utf8").match(/```html\n(.*?)```/s);
  fs.writeFileSync(path.join(site, "manual.html"), html);
  const [page, { url }] = [await newTab(), await host(site)];
  await page.goto(`${url}manual.html`);
  await page.click('.movable[data-place="7g"]');
  await page.click('[data-place="7f"]');
  await page.waitForSelector('yonabe-board[position^="startpos moves 7g7f "] .movable');
});

test("the book answers only when it is asked to and knows the position, and a spoilt one is refused", async () => {
  const dir = publishedRun();
  const book = path.join(dir, "odd.db");
  fs.writeFileSync(book, "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1\n9g9f none 12\n");
  yonabe(dir, "book", "--from", book, "--force");
  const [page, hosting] = [await newTab(), await host(path.join(dir, "site"))];
  await page.goto(hosting.url);
  const [known, analysed, unknown] = await page.evaluate(async () => {
    const engine = await (await import("./yonabe.js")).Engine.load();
    const answers = [await engine.search({ depth: 2, book: true }), await engine.search({ depth: 2 })];
    await engine.setPosition("startpos moves 9g9f");
    return [...answers, await engine.search({ depth: 2, book: true })];
  });
  assert.deepEqual([known.move, known.book, known.nodes], ["9g9f", true, 0]);
  assert.ok([analysed, unknown].every(({ book, nodes }) => !book && nodes > 0));

  hosting.tamper = (name, contents) => (name.endsWith(".db") ? Buffer.from("# nothing") : contents);
  const other = await newTab();
  await other.goto(hosting.url);
  await assert.rejects(other.evaluate(async () => (await import("./yonabe.js")).Engine.load()), /\.db arrived damaged/);
});
