/** Positions as a page shows them. What is legal is the engine's business. */

/**
 * @typedef {"b" | "w"} Side
 * @typedef {{side: Side, kind: string}} Piece `kind` is as in SFEN, in capitals: "P" or "+P".
 * @typedef {object} Position
 * @property {Record<string, Piece | undefined>} board By square, such as "7g".
 * @property {Record<Side, Record<string, number>>} hands
 * @property {Side} turn
 * @typedef {{from: string, to: string, promotes: boolean}} Move A drop is from "P*", and so on.
 */

export const START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
export const RANKS = "abcdefghi";
export const HELD = ["R", "B", "G", "S", "N", "L", "P"];

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "b" ? "w" : "b");

/** @type {(letter: string) => Side} */
const owner = (letter) => (letter === letter.toUpperCase() ? "b" : "w");

/** @type {(usi: string) => Move} */
export const parseMove = (usi) => ({ from: usi.slice(0, 2), to: usi.slice(2, 4), promotes: usi[4] === "+" });

/** @type {(from: string) => boolean} */
export const isHand = (from) => from[1] === "*";

/**
 * @param {string} sfen
 * @returns {Position}
 */
export function parseSfen(sfen) {
  const [rows, turn, held] = sfen.split(" ");
  /** @type {Position} */
  const position = { board: {}, hands: { b: {}, w: {} }, turn: turn === "w" ? "w" : "b" };
  rows.split("/").forEach((row, rank) => {
    let file = 9;
    for (const [word] of row.matchAll(/\d|\+?[a-z]/gi)) {
      if (Number(word)) file -= Number(word);
      else position.board[`${file--}${RANKS[rank]}`] = { side: owner(word), kind: word.toUpperCase() };
    }
  });
  for (const [, count, letter] of held.matchAll(/(\d*)([a-z])/gi)) {
    position.hands[owner(letter)][letter.toUpperCase()] = Number(count || 1);
  }
  return position;
}

/**
 * The piece that a move picks up.
 * @type {(position: Position, move: Move) => Piece}
 */
export const moved = ({ board, turn }, { from }) => board[from] ?? { side: turn, kind: from[0] };

/**
 * @param {Position} before
 * @param {string} usi A legal move.
 */
export function play(before, usi) {
  const position = structuredClone(before);
  const move = parseMove(usi);
  const { side, kind } = moved(before, move);
  const hand = position.hands[side];
  const taken = before.board[move.to]?.kind.at(-1);
  if (taken) hand[taken] = (hand[taken] ?? 0) + 1;
  if (isHand(move.from)) hand[kind] -= 1;
  delete position.board[move.from];
  position.board[move.to] = { side, kind: move.promotes ? `+${kind}` : kind };
  position.turn = other(side);
  return position;
}

/**
 * The position before each move, and then the last.
 * @param {string} sfen
 * @param {string[]} moves
 */
export function replay(sfen, moves) {
  const positions = [parseSfen(sfen)];
  moves.forEach((usi, ply) => positions.push(play(positions[ply], usi)));
  return positions;
}

/** The text of USI's `position`. @type {(start: string, moves: string[]) => string} */
export const usiOf = (start, moves) => `sfen ${start} moves ${moves.join(" ")}`;

const SFEN = /((?:[1-9+a-z]+\/){8}[1-9+a-z]+ [bw] (?:-|(?:\d*[plnsgbr])+))(?: \d+)?/.source;
const MOVE = /[1-9][a-i][1-9][a-i]\+?|[PLNSGBR]\*[1-9][a-i]/.source;
const GAME = new RegExp(`^(?:position )?(?:startpos|(?:sfen )?${SFEN})(?: moves((?: (?:${MOVE}))*))?$`, "i");

/**
 * Reads the text of USI's `position`, or a bare SFEN. The start's move number becomes 1.
 * @param {string} text
 */
export function parseUsi(text) {
  const [whole, sfen, moves = ""] = String(text).trim().replace(/\s+/g, " ").match(GAME) ?? [];
  if (!whole) throw new Error(`a position is "startpos" or "sfen …", and then any "moves …", not "${text}"`);
  return { start: sfen ? `${sfen} 1` : START, moves: moves.split(" ").slice(1) };
}
