// The games that the play page keeps, and reviewing them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { parseSaved } from "../../../web/assets/saved.js";
import { answer, arrows, move, moves, place, plies, resign, resumed, savedKif, site, state, status, visit } from "./visitor.js";

/** Black gives up the bishop with the third move. */
const BLUNDER = "7g7f 3c3d 8h4d 4c4d";
const RESIGNED = { ending: { reason: "resignation", winner: "w" } };

async function listed(page) {
  await page.click("#list");
  const rows = await page.locator("#game-list .game small").allTextContents();
  await page.keyboard.press("Escape");
  return rows.map((row) => row.split(" · ").slice(1).join(" · ")).sort();
}

async function secondTab(page, name = "") {
  const other = await page.context().newPage();
  await other.goto(page.url() + name);
  await state(other, "playing", "over");
  return other;
}

test("the game and the settings that release 0.1.0 saved open whole", async () => {
  const game = { version: 1, side: "w", level: 2, started: 1798500000000, moves: ["7g7f", "3c3d", "2g2f"], scores: [41, 41, 77, 77], ending: null };
  const page = await visit({ "yonabe /someone/shogi/": { language: "ja", showsGraph: true, game } });
  await page.reload();
  await state(page, "playing");
  assert.deepEqual(await moves(page), ["☗７六歩(77)", "☖３四歩(33)", "☗２六歩(27)"]);
  assert.deepEqual(await listed(page), ["NNUE 中級 · 3手"]);
  assert.ok(await page.isVisible("#graph"));
  const kept = await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(" game ")).map((key) => JSON.parse(localStorage[key])));
  assert.deepEqual(kept.map(({ side, started, scores }) => [side, started, scores.slice(0, 3)]), [["w", game.started, [41, 41, 77]]]);

  const ended = await visit({ "yonabe /someone/shogi/": { game: { ...game, level: 0, ending: { reason: "resignation", winner: "b" } } } });
  assert.deepEqual([await status(ended), await listed(ended)], ["You lose by resignation", ["Level 3 · 3 moves"]]);
  assert.deepEqual([0, 1, 2, 3, 4].map((level) => parseSaved({ ...game, level }).opponent), ["3", "8", "club", "expert", "full"]);
});

test("a saved game that is not one is said to be unreadable", async () => {
  for (const page of [await resumed("7g7e"), await visit({ "yonabe /someone/shogi/": { game: 7 } })]) {
    assert.match(await page.textContent("#detail"), /could not be read/);
    assert.deepEqual(await moves(page), []);
  }
});

test("a game survives a reload and a new game, and is opened from the list or deleted", async () => {
  const page = await resumed("7g7f 3c3d");
  await move(page, "2g2f");
  await plies(page, 4);
  const before = await moves(page);
  await page.reload();
  await state(page, "playing");
  assert.deepEqual(await moves(page), before);

  await page.click("#new");
  await answer(page, "#setup .main");
  await plies(page, 0);
  await move(page, "1g1f");
  await plies(page, 2);
  await page.click("#list");
  await answer(page, ".game:has-text('4 moves')");
  await plies(page, 4);
  await page.click("#list");
  await answer(page, "#game-list li:has-text('2 moves') .quiet");
  await answer(page, "#agree");
  await page.waitForSelector("#game-list li:only-child");
  await page.keyboard.press("Escape");
  assert.deepEqual([await moves(page), await listed(page)], [before, ["Level 10 · 4 moves"]]);
});

test("a second tab follows the same game, and its own game overwrites nothing", async () => {
  const first = await resumed("7g7f 3c3d");
  const second = await secondTab(first);
  await move(second, "2g2f");
  await plies(first, 4);
  await second.click("#new");
  await answer(second, "#setup .main");
  await plies(second, 0);
  await move(second, "1g1f");
  await plies(second, 2);
  await first.bringToFront();
  await first.reload();
  await plies(first, 4);
  assert.deepEqual(await listed(first), ["Level 10 · 4 moves", "Level 5 · 2 moves"]);
});

test("each net's page keeps its own game, and offers only that net", async () => {
  const index = fs.readFileSync(path.join(site, "index.html"), "utf8");
  fs.writeFileSync(path.join(site, "net-a.html"), index.replace('"manifest.json"', '"net-a.json"'));
  fs.copyFileSync(path.join(site, "manifest.json"), path.join(site, "net-a.json"));
  const page = await resumed("7g7f 3c3d 2g2f 8c8d");
  const net = await secondTab(page, "net-a.html");
  await move(net, "1g1f");
  await plies(net, 2);
  assert.deepEqual(await listed(net), ["Net: club · 2 moves"]);
  await net.click("#new");
  assert.equal(await net.locator("#opponent option:has-text('Level')").count(), 0);
  await page.bringToFront();
  assert.deepEqual(await listed(page), ["Level 10 · 4 moves"]);
});

test("Undo is not offered while looking back or after resigning", async () => {
  const page = await resumed("7g7f 3c3d 8h2b+ 3a2b", {}, { locale: "ja" });
  await page.click("#back");
  assert.deepEqual([await place(page, "2b").getAttribute("aria-label"), await page.locator(".movable").count()], ["２二, 先手 馬", 0]);
  assert.ok(await page.isHidden("#undo"));
  await resign(page);
  assert.ok(await page.isHidden("#undo"));
  assert.match(await savedKif(page), / {3}3 ２二角成\(88\)\n {3}4 同\u3000銀\(31\)\n {3}5 投了\n$/);
  await page.click("#language");
  assert.equal(await status(page), "You lose by resignation");
});

test("a resignation on the engine's turn is saved as the visitor's", async () => {
  const page = await resumed("1g1f 9c9d", { opponent: "full" });
  await move(page, "1f1e");
  await resign(page);
  assert.equal(await status(page), "You lose by resignation");
  assert.match(await savedKif(page), / {3}3 １五歩\(16\)\n {3}4 .*\n {3}5 投了\n$/);
});

test("a review shows the better move, follows a tap on the graph, and tries other moves", async () => {
  const page = await resumed(BLUNDER, RESIGNED);
  await page.click("#next-mistake");
  await state(page, "over");
  assert.equal((await moves(page))[2], "☗B88-44 ??");
  assert.match(String(await arrows(page)), /^played 8h4d,best \w{4}/);
  await page.click("#better");
  await state(page, "over");
  assert.equal(await status(page), "Trying other moves");

  await page.click("#graph", { position: { x: 2, y: 20 } });
  await state(page, "over");
  assert.equal(await status(page), "Review · 0 / 4");
  await move(page, "5g5f");
  await state(page, "over");
  assert.deepEqual([await status(page), await place(page, "5f").getAttribute("aria-label")], ["Trying other moves", "56, Black pawn"]);
  await page.click("#return");
  assert.deepEqual([await place(page, "5f").getAttribute("aria-label"), (await moves(page)).length, page.problems], ["56", 4, []]);
});

test("playing on from a move makes a new game, and keeps the old one", async () => {
  const page = await resumed(BLUNDER, RESIGNED);
  await page.click("#moves button:nth-child(3)");
  await page.click("#play-on");
  await answer(page, "#setup .main");
  await plies(page, 2);
  await move(page, "2g2f");
  await plies(page, 4);
  assert.deepEqual([await status(page), await listed(page)], ["Your move", ["Level 10 · 4 moves", "Level 10 · 4 moves"]]);
});

test("KIF or SFEN is pasted for review, and other text is refused with its cause", async () => {
  const page = await resumed(BLUNDER, RESIGNED);
  const paste = async (text) => {
    if (await page.isHidden("#pasting")) await page.click("#paste");
    await page.fill("#text", text);
    await answer(page, "#open");
  };
  const kif = await savedKif(page);
  for (const [text, problem] of [
    ["hello", "This is neither KIF nor SFEN."],
    ["startpos moves 7g7f 7g7f", "Move 2 (7g7f) is illegal."],
    ["kk7/9/9/9/9/9/9/9/8K b - 1", "The starting position could not occur in a game."],
    ["▲７六歩 △３四歩", "This is KI2."],
  ]) {
    await paste(text);
    await page.waitForSelector(`#problem:has-text("${problem}")`);
  }
  await paste("4k4/9/4P4/9/9/9/9/9/K8 b G 1");
  await plies(page, 0);
  assert.deepEqual(await arrows(page), ["other G*5b"]);
  await paste(kif);
  await plies(page, 4);
  assert.deepEqual([await status(page), await page.textContent("#level")], ["White wins by resignation", "You – yonabe (Level 10)"]);
});
