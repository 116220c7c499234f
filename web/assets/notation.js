/** Moves as people write them, and games as KIF. */

import { RANKS, START, isHand, moved, parseMove, replay } from "./shogi.js";

/** @typedef {import("./shogi.js").Position} Position */

/**
 * For each kind: the face of the piece, its name in KIF, and its name in English.
 * @type {Record<string, [string, string, string]>}
 */
export const KINDS = {
  P: ["歩", "歩", "pawn"],
  L: ["香", "香", "lance"],
  N: ["桂", "桂", "knight"],
  S: ["銀", "銀", "silver"],
  G: ["金", "金", "gold"],
  B: ["角", "角", "bishop"],
  R: ["飛", "飛", "rook"],
  K: ["玉", "玉", "king"],
  "+P": ["と", "と", "promoted pawn"],
  "+L": ["杏", "成香", "promoted lance"],
  "+N": ["圭", "成桂", "promoted knight"],
  "+S": ["全", "成銀", "promoted silver"],
  "+B": ["馬", "馬", "horse"],
  "+R": ["龍", "龍", "dragon"],
};

export const NUMERALS = "一二三四五六七八九";
export const MARKS = { b: "☗", w: "☖" };

/** @type {(square: string) => string} */
export const digits = (square) => `${square[0]}${RANKS.indexOf(square[1]) + 1}`;

/** @type {(square: string) => string} */
export const japaneseSquare = (square) =>
  "１２３４５６７８９"[Number(square[0]) - 1] + NUMERALS[RANKS.indexOf(square[1])];

/**
 * As in KIF, where the square that it came from settles any doubt.
 * @param {Position} position
 * @param {string} usi
 * @param {string} [previous]
 */
export function japanese(position, usi, previous) {
  const move = parseMove(usi);
  const to = previous && parseMove(previous).to === move.to ? "同\u3000" : japaneseSquare(move.to);
  const ending = isHand(move.from) ? "打" : `${move.promotes ? "成" : ""}(${digits(move.from)})`;
  return to + KINDS[moved(position, move).kind][1] + ending;
}

/**
 * Western notation, always with the square that it came from.
 * @param {Position} position
 * @param {string} usi
 */
export function western(position, usi) {
  const move = parseMove(usi);
  const path = isHand(move.from) ? "*" : digits(move.from) + (position.board[move.to] ? "x" : "-");
  return moved(position, move).kind + path + digits(move.to) + (move.promotes ? "+" : "");
}

/** @type {Record<string, string>} */
const LAST_WORDS = {
  mate: "詰み",
  noMove: "詰み",
  resignation: "投了",
  declaration: "入玉勝ち",
  repetition: "千日手",
  moveLimit: "持将棋",
};

/**
 * An even game, as UTF-8 KIF.
 * @param {import("./game.js").Saved} game
 * @param {{b: string, w: string}} names
 */
export function kif({ moves, ending, started }, names) {
  const positions = replay(START, moves);
  const rows = moves.map((usi, ply) => japanese(positions[ply], usi, moves[ply - 1]));
  const foul = ending?.winner === positions[moves.length].turn ? "反則勝ち" : "反則負け";
  // KIF can say only that the side to move resigned.
  const isUnsayable = ending?.reason === "resignation" && foul === "反則勝ち";
  rows.push(ending && !isUnsayable ? (LAST_WORDS[ending.reason] ?? foul) : "中断");
  return [
    "#KIF version=2.0 encoding=UTF-8",
    `開始日時：${new Date(started).toLocaleString("sv").replaceAll("-", "/")}`,
    "手合割：平手",
    `先手：${names.b}`,
    `後手：${names.w}`,
    "手数----指手---------消費時間--",
    ...rows.map((row, ply) => `${String(ply + 1).padStart(4)} ${row}`),
    "",
  ].join("\n");
}
