/** Writing a game as KIF, in UTF-8. */

import { HANDICAPS, handicapOf } from "./handicaps.js";
import { KINDS, NUMERALS, japanese } from "./notation.js";
import { HELD, RANKS, replay } from "./shogi.js";

/** @import { Position, Side } from "./shogi.js" */

/** @type {Record<string, string | undefined>} */
const LAST_WORDS = {
  mate: "詰み",
  noMove: "詰み",
  resignation: "投了",
  time: "切れ負け",
  declaration: "入玉勝ち",
  repetition: "千日手",
  impasse: "持将棋",
  moveLimit: "最大手数",
};

/**
 * @param {import("./saved.js").Saved} game
 * @param {Record<Side, string>} names
 */
export function writeKif({ start, moves, ending, started }, names) {
  const positions = replay(start, moves);
  const rows = moves.map((usi, ply) => japanese(positions[ply], usi, moves[ply - 1]));
  const foul = ending?.winner === positions[moves.length].turn ? "反則勝ち" : "反則負け";
  rows.push(ending ? (LAST_WORDS[ending.reason] ?? foul) : "中断");
  const named = HANDICAPS.find(({ sfen }) => sfen === start);
  const [black, white] = handicapOf(start) ? ["下手", "上手"] : ["先手", "後手"];
  return [
    "#KIF version=2.0 encoding=UTF-8",
    `開始日時：${new Date(started).toLocaleString("sv").replaceAll("-", "/")}`,
    ...(named ? [`手合割：${named.ja}`] : diagram(positions[0])),
    `${black}：${names.b}`,
    `${white}：${names.w}`,
    "手数----指手---------消費時間--",
    ...rows.map((row, ply) => `${String(ply + 1).padStart(4)} ${row}`),
    "",
  ].join("\n");
}

/** @param {Position} position */
function diagram({ board, hands, turn }) {
  const count = (/** @type {number} */ n) => (n === 1 ? "" : (n >= 10 ? "十" : "") + (NUMERALS[(n % 10) - 1] ?? ""));
  const hand = (/** @type {Side} */ side) =>
    HELD.filter((kind) => hands[side][kind]).map((kind) => KINDS[kind][0] + count(hands[side][kind])).join("\u3000") || "なし";
  const cell = (/** @type {string} */ square) => {
    const piece = board[square];
    return piece ? (piece.side === "w" ? "v" : " ") + KINDS[piece.kind][0] : " ・";
  };
  const edge = `+${"-".repeat(27)}+`;
  const ranks = [...RANKS].map((rank, index) => `|${[..."987654321"].map((file) => cell(file + rank)).join("")}|${NUMERALS[index]}`);
  const mover = turn === "w" ? ["後手番"] : [];
  return [`後手の持駒：${hand("w")}`, "  ９ ８ ７ ６ ５ ４ ３ ２ １", edge, ...ranks, edge, `先手の持駒：${hand("b")}`, ...mover];
}
