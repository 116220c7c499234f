/** A visitor's game against the engine, while it lasts. */

import { blackScore } from "./graph.js";
import { opponentOf } from "./opponents.js";
import { awaitsEngine, turnOf } from "./saved.js";
import { other, usiOf } from "./shogi.js";

/**
 * @import { Saved } from "./saved.js"
 * @import { Engine, Rules } from "./yonabe.js"
 */

export const MAX_PLIES = 320;
/** Long enough to be of use, and short enough to spare a phone that was put down. */
const PONDER_MILLISECONDS = 20000;
/** An answer that came at once would hide the visitor's own move. */
const PAUSE_MILLISECONDS = 250;
const GRAPH_NODES = 5000;
const HINT_NODES = 100000;

/** Its methods only change the record. Whoever calls one then starts `think` again. */
export class Game {
  /** What the rules say, once the engine has seen the latest move. @type {?Rules} */
  rules = null;
  /** The move that the engine would make in the visitor's place, once it has been asked. */
  hint = "";
  #wantsHint = false;

  /** @param {Saved} saved */
  constructor(saved) {
    this.saved = saved;
  }

  get isVisitorsTurn() {
    return !this.saved.ending && turnOf(this.saved) === this.saved.side;
  }

  /** The ply of the visitor's last move, or a negative number. */
  get #lastOwnPly() {
    return this.saved.moves.length - (this.isVisitorsTurn ? 2 : 1);
  }

  get canUndo() {
    return !this.saved.ending && this.#lastOwnPly >= 0;
  }

  /** @param {string} usi */
  play(usi) {
    this.#change({ moves: [...this.saved.moves, usi] });
  }

  undo() {
    const [{ moves, scores }, ply] = [this.saved, this.#lastOwnPly];
    this.#change({ moves: moves.slice(0, ply), scores: scores.slice(0, ply + 1) });
  }

  resign() {
    this.#change({ ending: { reason: "resignation", winner: other(this.saved.side ?? "b") } });
  }

  declare() {
    this.#change({ ending: { reason: "declaration", winner: turnOf(this.saved) } });
  }

  askForHint() {
    this.#wantsHint = true;
  }

  /** @param {Partial<Saved>} changes */
  #change(changes) {
    Object.assign(this.saved, changes);
    [this.rules, this.hint, this.#wantsHint] = [null, "", false];
  }

  /**
   * Does the engine's part, until it is the visitor's turn or the game is over.
   * @param {Pick<Engine, "setPosition" | "search" | "newGame" | "net">} engine
   * @param {() => void} onChange
   */
  async think(engine, onChange) {
    const { saved } = this;
    const { limits = {}, ponders } = opponentOf(saved.opponent) ?? {};
    for (;;) {
      const [ply, turn] = [saved.moves.length, turnOf(saved)];
      this.rules = await engine.setPosition(usiOf(saved.start, saved.moves));
      if (this.rules.ending && awaitsEngine(saved)) saved.ending = this.rules.ending;
      saved.ending ??= this.rules.ending ?? (ply < MAX_PLIES ? null : { reason: "moveLimit", winner: null });
      onChange();
      if (saved.ending && !awaitsEngine(saved)) return;

      const best = await engine.search({ nodes: this.#wantsHint ? HINT_NODES : GRAPH_NODES });
      saved.scores[ply] = blackScore(best.lines[0], turn);
      if (this.#wantsHint) this.hint = best.move;
      onChange();
      if (this.isVisitorsTurn) {
        // What it finds stays in the hash table, whichever move comes.
        if (ponders) await engine.search({ movetime: PONDER_MILLISECONDS });
        return;
      }

      await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      // What the searches for the graph left in the hash table would make a short search stronger.
      if (limits.nodes && !ponders) await engine.newGame();
      // A visitor who has resigned is not kept waiting.
      const { move } = await engine.search(saved.ending ? { ...limits, nodes: GRAPH_NODES } : limits);
      if (!limits.level) saved.net = engine.net.id;
      if (move === "win") this.declare();
      else this.play(move);
    }
  }
}
