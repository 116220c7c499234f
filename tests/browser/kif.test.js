// The play page's KIF, against tsshogi, which is ShogiHome's library, and the files of real programs.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { InitialPositionSFEN, RecordMetadataKey, importKIF } from "tsshogi";

import { HANDICAPS } from "../../web/assets/handicaps.js";
import { writeKif } from "../../web/assets/kif.js";
import { decode, readGame } from "../../web/assets/paste.js";
import { START, parseSfen, replay, usiOf } from "../../web/assets/shogi.js";

const RECORDS = "../shared/data/records";
const NAMES = { b: "甲", w: "乙" };
const MOVES = ["7g7f", "3c3d", "8h2b+", "3a2b", "B*4e"];
const kifOf = (facts) => writeKif({ start: START, moves: MOVES, ending: null, started: 0, ...facts }, NAMES);

/** The game in `kif`, once tsshogi and the page have been found to agree on it. */
function readBack(kif) {
  const [ours, theirs] = [readGame(kif), importKIF(kif)];
  const moves = theirs.moves.flatMap(({ move }) => move.usi ?? []);
  assert.equal(usiOf(ours.start, ours.moves), usiOf(theirs.initialPosition.sfen, moves));
  return { ...ours, last: theirs.moves.at(-1).move, metadata: theirs.metadata };
}

test("every handicap is written under its name, and starts from the position that ShogiHome gives it", () => {
  for (const { ja, sfen } of HANDICAPS.slice(1)) {
    const kif = kifOf({ start: sfen, moves: ["5a4b", "7g7f"] });
    const { start, names, metadata } = readBack(kif);
    assert.ok(kif.includes(`手合割：${ja}\n`) && Object.values(InitialPositionSFEN).includes(sfen), ja);
    assert.deepEqual([start, names, metadata.getStandardMetadata(RecordMetadataKey.UWATE_NAME)], [sfen, NAMES, NAMES.w]);
  }
});

test("any other start is written as a diagram", () => {
  for (const start of ["K8/+R+B7/GGSS+N+N+L+L1/9/9/9/+p+p+p+p+p+p3/ggss5/7k1 w 9P2n2l3p 1", "4k4/9/9/9/9/9/9/9/9 b G10P2r8p 1"]) {
    assert.equal(readBack(kifOf({ start, moves: [] })).start, start);
  }
});

test("each ending has its own word, and reads back with its winner", () => {
  for (const [reason, winner, word, readAs = reason] of [
    ["resignation", "b", "投了"],
    ["mate", "b", "詰み"],
    ["declaration", "w", "入玉勝ち"],
    ["repetition", null, "千日手"],
    ["perpetualCheck", "w", "反則勝ち", "foul"],
    ["perpetualCheck", "b", "反則負け", "foul"],
    ["impasse", null, "持将棋"],
    ["moveLimit", null, "最大手数"],
  ]) {
    const kif = kifOf({ ending: { reason, winner } });
    assert.ok(kif.endsWith(` 6 ${word}\n`), kif);
    const { moves, ending } = readBack(kif);
    assert.deepEqual([moves, ending], [MOVES, { reason: readAs, winner }]);
  }
});

test("a pasted game reads the same with a byte order mark, other line ends and indents", () => {
  const kif = kifOf({});
  for (const text of [`\ufeff${kif}`, kif.replaceAll("\n", "\r\n"), kif.replaceAll("\n", "\r"), kif.replaceAll("\n", " \n\n\t")]) {
    assert.deepEqual(readGame(decode(Buffer.from(text))), readGame(kif));
  }
});

test("a move that is missing or cannot be read is never passed over", () => {
  const kif = kifOf({});
  for (const text of [kif.replace(/ +2 .*\n/, ""), kif.replace("３四歩", "３四x"), kif.replace("   2 ", "")]) {
    assert.throws(() => readGame(text), { word: "pasteLine" });
  }
});

test("the KIF of real programs gives the published moves and final position", { skip: !fs.existsSync(RECORDS) && "needs ../shared" }, () => {
  const rows = fs.readFileSync(`${RECORDS}/expected.tsv`, "utf8").split("\n").filter((row) => row.startsWith("kif/"));
  assert.ok(rows.length > 20);
  for (const [name, count, sfen] of rows.map((row) => row.split("\t"))) {
    const { start, moves, ending } = readGame(decode(fs.readFileSync(`${RECORDS}/${name}`)));
    // Only the engine can tell that a closing move was the foul.
    assert.ok([0, Number(ending?.reason === "foul")].includes(moves.length - count), name);
    const { board, turn } = replay(start, moves)[count];
    assert.deepEqual([board, turn], [parseSfen(sfen).board, parseSfen(sfen).turn], name);
  }
});
