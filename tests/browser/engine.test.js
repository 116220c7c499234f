// The ES module, as somebody with a board of their own would use it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { converse, host, launch, publishedRun, tab, yonabe } from "./support.js";

const site = path.join(publishedRun(), "site");
const browser = await launch();
after(() => browser.close());

async function withEngine(options, hosting) {
  const [page, { url }] = [await tab(browser), await host(site, hosting)];
  await page.goto(url);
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

test("bad input is refused in words, and the engine goes on", async () => {
  const page = await withEngine({});
  const outcomes = await page.evaluate(async () => {
    const { engine } = globalThis;
    const calls = [
      () => engine.setPosition("startpos moves 7g7e"),
      () => engine.setPosition("sfen nonsense"),
      () => engine.search({ deep: 3 }),
      () => engine.search({ depth: 1 }),
      () => (engine.close(), engine.search()),
    ];
    const outcomes = [];
    for (const call of calls) outcomes.push(await call().then(() => "fine", String));
    return outcomes;
  });
  [/7g7e/, /position/, /unknown field `deep`/, /fine/, /closed/].forEach((it, n) => assert.match(outcomes[n], it));
});

test("the book answers only when it is asked to and knows the position, and a spoilt one is refused", async () => {
  const dir = publishedRun();
  const book = path.join(dir, "odd.db");
  fs.writeFileSync(book, "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1\n9g9f none 12\n");
  yonabe(dir, "book", "--from", book, "--force");
  const [page, hosting] = [await tab(browser), await host(path.join(dir, "site"))];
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
  const other = await tab(browser);
  await other.goto(hosting.url);
  await assert.rejects(other.evaluate(async () => (await import("./yonabe.js")).Engine.load()), /book does not have the SHA-256/);
});
