/** A game as it is kept. */

import { opponentOf } from "./opponents.js";
import { START, other, parseUsi, usiOf } from "./shogi.js";

/**
 * @import { Side } from "./shogi.js"
 * @typedef {{reason: string, winner: ?Side}} Ending
 * @typedef {object} Saved
 * @property {2} version
 * @property {string} id
 * @property {number} started
 * @property {string} start An SFEN.
 * @property {string[]} moves
 * @property {(?number)[]} scores For Black, by ply.
 * @property {?Ending} ending
 * @property {?Side} side The visitor's, or null in a game that was pasted.
 * @property {?string} opponent An id of `OPPONENTS`, or null likewise.
 * @property {string} [net] The id of the net that made the engine's latest move.
 * @property {Partial<Record<Side, string>>} [names] The players of a game that was pasted.
 */

/** The opponents that are nearest to the five levels of version 1. */
const FIRST_LEVELS = ["3", "8", "club", "expert", "full"];

export const newId = () => Math.random().toString(36).slice(2);

/** @type {(facts: Partial<Saved>) => Saved} */
export const newGame = (facts) =>
  ({ version: 2, id: newId(), started: Date.now(), start: START, moves: [], scores: [], ending: null, side: null, opponent: null, ...facts });

/**
 * The game in what was stored, by this version or an earlier one.
 * @param {any} stored
 * @returns {?Saved}
 */
export function parseSaved(stored) {
  try {
    const { version, level, ...facts } = stored;
    const game = version === 1 ? newGame({ ...facts, opponent: FIRST_LEVELS[level] }) : stored;
    parseUsi(usiOf(game.start, game.moves));
    const hasPlayers = game.side === null || (["b", "w"].includes(game.side) && opponentOf(game.opponent));
    return game.version === 2 && hasPlayers && Array.isArray(game.scores) ? game : null;
  } catch {
    return null;
  }
}

/**
 * Whose turn it is after `ply` moves.
 * @param {Saved} game
 */
export function turnOf({ start, moves }, ply = moves.length) {
  const first = start.includes(" w ") ? "w" : "b";
  return ply % 2 === 0 ? first : other(first);
}

/**
 * A record can say only that the side to move resigned. So if the visitor resigns while the engine
 * thinks, the engine still makes its move.
 * @param {Saved} game
 */
export const awaitsEngine = (game) =>
  game.side === other(turnOf(game)) && (!game.ending || game.ending.reason === "resignation");

/** Whether there is nothing left to do but review it. @param {Saved} game */
export const isOver = (game) => !game.side || (game.ending !== null && !awaitsEngine(game));

/** Whether it is too little to keep: the visitor has not made a move. @param {Saved} game */
export const isBlank = (game) => game.side !== null && game.moves.length <= (turnOf(game, 0) === game.side ? 0 : 1);
