/** One visitor's game against the engine: whose turn it is, how it ends, and keeping it. */

import { MATE } from "./graph.js";
import { other } from "./shogi.js";

/**
 * @typedef {import("./engine.js").Engine} Engine
 * @typedef {import("./engine.js").Line} Line
 * @typedef {import("./shogi.js").Side} Side
 * @typedef {{reason: string, winner: ?Side}} Ending
 * @typedef {object} Saved
 * @property {1} version
 * @property {Side} side The visitor's.
 * @property {number} level An index into `LEVELS`.
 * @property {number} started
 * @property {string[]} moves
 * @property {(?number)[]} scores For Black, by ply.
 * @property {?Ending} ending
 */

/**
 * The lower levels pick among several moves: one that is `slack` centipawns worse comes 1/e as often.
 * @type {{limits: import("./engine.js").Limits, slack?: number, ponders?: boolean}[]}
 */
const LEVELS = [
  { limits: { depth: 1, lines: 12 }, slack: 500 },
  { limits: { depth: 2, lines: 5 }, slack: 120 },
  { limits: { nodes: 4000, lines: 2, book: true }, slack: 20 },
  { limits: { nodes: 50000, book: true }, ponders: true },
  { limits: { movetime: 3000, book: true }, ponders: true },
];
/** Long enough to be of use, and short enough to spare a phone that was put down. */
const PONDER_MILLISECONDS = 20000;
const MAX_PLIES = 320;

/** @type {(line: Line) => number} */
const value = ({ cp, mate }) => cp ?? ((mate ?? 0) > 0 ? MATE : -MATE);

/** @type {(side: Side, level: number) => Saved} */
export const newGame = (side, level) =>
  ({ version: 1, side, level, started: Date.now(), moves: [], scores: [], ending: null });

/**
 * @param {any} saved
 * @returns {saved is Saved}
 */
export const isSaved = (saved) =>
  saved?.version === 1 && ["b", "w"].includes(saved.side) && saved.level in LEVELS &&
  Array.isArray(saved.moves) && Array.isArray(saved.scores);

export class Game {
  /**
   * What the rules say, once the engine has seen the latest move.
   * @type {?import("./engine.js").Rules}
   */
  rules = null;
  /** Counts changes, so that an answer about an earlier position is known for one. */
  #epoch = 0;
  #engine;
  #onChange;
  #onError;

  /**
   * @param {Engine} engine
   * @param {Saved} saved
   * @param {() => void} onChange
   * @param {(error: unknown) => void} onError
   */
  constructor(engine, saved, onChange, onError) {
    this.#engine = engine;
    this.#onChange = onChange;
    this.#onError = onError;
    this.saved = saved;
  }

  /** @returns {Side} */
  get turn() {
    return this.saved.moves.length % 2 === 0 ? "b" : "w";
  }

  get isVisitorsTurn() {
    return !this.saved.ending && this.turn === this.saved.side;
  }

  /** The ply of the visitor's last move, or a negative number. */
  get #lastOwnPly() {
    return this.saved.moves.length - (this.turn === this.saved.side ? 2 : 1);
  }

  get canUndo() {
    return this.#lastOwnPly >= 0;
  }

  /** @param {Partial<Saved>} [changes] */
  proceed(changes = {}) {
    this.saved = { ...this.saved, ...changes };
    this.rules = null;
    const epoch = ++this.#epoch;
    this.#onChange();
    this.#think(() => epoch !== this.#epoch).catch(this.#onError);
  }

  /** @param {string} usi */
  play(usi) {
    this.proceed({ moves: [...this.saved.moves, usi] });
  }

  undo() {
    const { moves, scores } = this.saved;
    const ply = this.#lastOwnPly;
    this.proceed({ moves: moves.slice(0, ply), scores: scores.slice(0, ply + 1), ending: null });
  }

  resign() {
    this.proceed({ ending: { reason: "resignation", winner: other(this.saved.side) } });
  }

  declare() {
    this.proceed({ ending: { reason: "declaration", winner: this.turn } });
  }

  /** @param {() => boolean} isStale */
  async #think(isStale) {
    const { moves, level } = this.saved;
    const rules = await this.#engine.setPosition(`startpos moves ${moves.join(" ")}`);
    if (isStale()) return;
    this.rules = rules;
    this.saved.ending ??= rules.ending ?? (moves.length < MAX_PLIES ? null : { reason: "moveLimit", winner: null });
    this.#onChange();
    if (this.saved.ending) return;

    const { limits, slack, ponders } = LEVELS[level];
    if (this.isVisitorsTurn) {
      // What it finds stays in the hash table, whichever move comes.
      if (ponders) await this.#engine.search({ movetime: PONDER_MILLISECONDS });
      return;
    }
    const { move, lines } = await this.#engine.search(limits);
    if (isStale()) return;
    if (move === "win") return this.declare();
    const line = slack ? pick(lines, slack) : lines[0];
    const sign = this.turn === "b" ? 1 : -1;
    this.saved.scores[moves.length] = sign * value(lines[0]);
    this.saved.scores[moves.length + 1] = sign * value(line);
    this.play(slack ? line.pv[0] : move);
  }
}

/**
 * @param {Line[]} lines The best first.
 * @param {number} slack
 */
function pick(lines, slack) {
  const weights = lines.map((line) => Math.exp((value(line) - value(lines[0])) / slack));
  let draw = Math.random() * weights.reduce((sum, weight) => sum + weight);
  return lines.find((_, index) => (draw -= weights[index]) < 0) ?? lines[0];
}
