/** Moves as people write them. */

import { RANKS, isHand, moved, parseMove } from "./shogi.js";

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
