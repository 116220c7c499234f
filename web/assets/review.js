/** Going through a game that is over: the engine's analysis of each move, and trying others. */

import { blackScore, chances } from "./graph.js";
import { turnOf } from "./saved.js";
import { usiOf } from "./shogi.js";

/**
 * @import { Saved } from "./saved.js"
 * @import { Engine, Rules } from "./yonabe.js"
 * @typedef {{score: number, line: string[]}} Analysis The score is Black's, and the line is best play.
 */

const NODES = 40000;
/** How much of the mover's chances a move has to throw away to get each mark, the worst first. */
const MARKS = /** @type {const} */ ([["blunder", 0.25], ["mistake", 0.12]]);

/** Its methods only change what is shown. Whoever calls one then starts `think` again. */
export class Review {
  /** How many of the game's moves are on the board. */
  ply;
  /** The moves that are being tried from there. @type {string[]} */
  variation = [];
  /** What the rules say of the position that is shown, once the engine has seen it. @type {?Rules} */
  rules = null;
  /** By the moves that lead to a position. @type {Map<string, Analysis>} */
  #analyses = new Map();

  /** @param {Saved} saved */
  constructor(saved) {
    this.saved = saved;
    this.ply = saved.moves.length;
  }

  /** The moves that lead to the position that is shown. */
  get moves() {
    return [...this.saved.moves.slice(0, this.ply), ...this.variation];
  }

  /** Of the position that is shown. */
  get analysis() {
    return this.#analyses.get(String(this.moves));
  }

  /** How many of the game's positions the engine has yet to analyse. */
  get unanalysed() {
    return this.#plies.filter((ply) => !this.#analysisAt(ply)).length;
  }

  get #plies() {
    return [...Array(this.saved.moves.length + 1).keys()];
  }

  /** @param {number} ply */
  #analysisAt(ply) {
    return this.#analyses.get(String(this.saved.moves.slice(0, ply)));
  }

  /**
   * What is wrong with the move that leads to `ply`, if anything.
   * @param {number} ply
   */
  mistake(ply) {
    const [before, after] = [this.#analysisAt(ply - 1), this.#analysisAt(ply)];
    const better = before?.line[0];
    if (ply < 1 || !better || !after || better === this.saved.moves[ply - 1]) return null;
    const loss = (chances(before.score) - chances(after.score)) * (turnOf(this.saved, ply - 1) === "b" ? 1 : -1);
    const [mark] = MARKS.find(([, least]) => loss >= least) ?? [];
    return mark ? { mark, better } : null;
  }

  /** The ply after the visitor's next mistake, going round to the first. In a pasted game, either side's. */
  get nextMistake() {
    const { side } = this.saved;
    const plies = this.#plies.filter((ply) => turnOf(this.saved, ply) !== side && this.mistake(ply));
    return plies.find((ply) => ply > this.ply) ?? plies.at(0);
  }

  /**
   * @param {number} ply
   * @param {string[]} [variation]
   */
  show(ply, variation = []) {
    [this.ply, this.variation, this.rules] = [ply, variation, null];
  }

  /** @param {string} usi */
  play(usi) {
    if (this.variation.length === 0 && usi === this.saved.moves[this.ply]) this.show(this.ply + 1);
    else this.show(this.ply, [...this.variation, usi]);
  }

  /**
   * Analyses the position that is shown, and then the rest of the game.
   * @param {Pick<Engine, "setPosition" | "search">} engine
   * @param {() => void} onChange
   */
  async think(engine, onChange) {
    const { saved } = this;
    const analyse = async (/** @type {string[]} */ moves) => {
      const known = this.#analyses.get(String(moves));
      if (known) return known;
      const { ending } = await engine.setPosition(usiOf(saved.start, moves));
      const [best] = ending ? [] : (await engine.search({ nodes: NODES })).lines;
      const score = best ? blackScore(best, turnOf(saved, moves.length)) : finalScore(ending?.winner);
      this.#analyses.set(String(moves), { score, line: best?.pv ?? [] });
      return { score };
    };
    this.rules = await engine.setPosition(usiOf(saved.start, this.moves));
    onChange();
    await analyse(this.moves);
    for (const ply of [this.ply, Math.max(this.ply - 1, 0), ...this.#plies.filter((ply) => !this.#analysisAt(ply))]) {
      saved.scores[ply] = (await analyse(saved.moves.slice(0, ply))).score;
      onChange();
    }
  }
}

/** @type {(winner?: ?import("./shogi.js").Side) => number} */
const finalScore = (winner) => (winner ? blackScore({ cp: null, mate: 1 }, winner) : 0);
