/** Draws the play page from its state. It changes nothing but the page. */

import { Board } from "./board.js";
import { opponentName, result, title } from "./describe.js";
import { find, make } from "./dom.js";
import { LoadError } from "./download.js";
import { Game } from "./game.js";
import { drawGraph, showScore } from "./graph.js";
import { MoveList } from "./movelist.js";
import { japanese, western } from "./notation.js";
import { nextOpponent } from "./opponents.js";
import { sideMark } from "./piece.js";
import { Review } from "./review.js";
import { START, other, parseSfen, play, replay } from "./shogi.js";
import { language, say } from "./words.js";

/**
 * @import { Position } from "./shogi.js"
 * @import { Arrow, Engine } from "./yonabe.js"
 * @typedef {object} State
 * @property {?Engine} engine
 * @property {Game | Review | null} mode
 * @property {?number} lookingAt The earlier ply that is shown, during a game.
 * @property {boolean} isFlipped
 * @property {boolean} showsGraph During a game. A review always has it.
 * @property {?{word: string, error: unknown}} failure
 * @property {string} notice The word of anything that the visitor should know about their saved game.
 */

const element = (/** @type {string} */ id) => find(id, HTMLElement);

/** How many of the game's moves are on the board. @param {State} state */
export const shownPly = ({ mode, lookingAt }) => (mode instanceof Review ? mode.ply : (lookingAt ?? mode?.saved.moves.length ?? 0));

/** @type {(position: Position, usi: string, previous?: string) => string} */
const write = (position, usi, previous) => (language() === "ja" ? japanese(position, usi, previous) : western(position, usi));

export class View {
  #board;
  #list;

  /**
   * @param {(usi: string) => void} onMove
   * @param {(ply: number) => void} onPick
   */
  constructor(onMove, onPick) {
    this.#board = new Board(element("board"), onMove);
    this.#list = new MoveList(element("moves"), onPick);
  }

  /** @param {State} state */
  draw(state) {
    const { engine, mode, failure, notice } = state;
    const focused = document.activeElement;
    document.body.dataset.state = phase(state);
    setText("status", status(state));
    setText("detail", failure ? cause(failure.error) : notice && say(notice));
    element("progress").hidden = Boolean(engine || failure);
    // These come first, since the move list scrolls by the room that they leave it.
    drawControls(state);
    if (engine && mode) {
      const { id, generation } = engine.net;
      setText("net", `${say("net")} ${id.slice(0, 12)} · ${say("generation")} ${generation} · ${say("threads")} ${engine.threads}`);
      setText("level", mode instanceof Review && mode.unanalysed > 0 ? say("analysing", mode.unanalysed) : title(mode.saved));
      this.#drawGame(state, mode);
    } else {
      this.#board.show({ position: parseSfen(START), language: language() });
    }
    // A control that goes must not take the keyboard's place in the page with it.
    if (focused?.closest("main [hidden]")) element("status").focus({ preventScroll: true });
  }

  /**
   * @param {State} state
   * @param {Game | Review} mode
   */
  #drawGame(state, mode) {
    const { start, moves, scores, side } = mode.saved;
    const [ply, review] = [shownPly(state), mode instanceof Review ? mode : null];
    const line = review?.moves ?? moves.slice(0, ply);
    const positions = replay(start, moves);
    const position = (review?.variation ?? []).reduce(play, positions[ply]);
    const rules = state.lookingAt === null && !state.failure ? mode.rules : null;
    const advice = adviceOf(state, positions, position);
    this.#board.show({
      position,
      bottom: state.isFlipped ? other(side ?? "b") : (side ?? "b"),
      last: line.at(-1) ?? "",
      moves: ((mode instanceof Review || mode.isVisitorsTurn) && rules?.moves) || [],
      inCheck: rules?.inCheck ?? false,
      arrows: advice.arrows,
      language: language(),
    });
    element("advice").replaceChildren(...advice.text);
    element("better").replaceChildren(...advice.better);
    element("better").hidden = advice.better.length === 0;

    const marks = positions.map((_, ply) => review?.mistake(ply)?.mark);
    const rows = moves.map((usi, ply) => ({ side: positions[ply].turn, text: write(positions[ply], usi, moves[ply - 1]), mark: marks[ply + 1] }));
    this.#list.show([{ text: say("startPosition") }, ...rows], ply);
    setText("spoken", rows.at(-1)?.text ?? "");

    drawGraph(find("graph", SVGSVGElement), positions.map((_, ply) => scores[ply]), ply, marks);
    const score = review?.variation.length ? review.analysis?.score : scores.slice(0, ply + 1).findLast((it) => typeof it === "number");
    element("score").replaceChildren(...(typeof score === "number" ? [sideMark("b"), ` ${showScore(score)}`] : []));
  }
}

/**
 * What the engine has to say of the position that is shown: a hint, a mistake in the move that led
 * here, or else the best line.
 * @param {State} state
 * @param {Position[]} positions The game's.
 * @param {Position} position
 * @returns {{arrows: Arrow[], text: (Node | string)[], better: (Node | string)[]}}
 */
function adviceOf({ mode, lookingAt }, positions, position) {
  const spell = (/** @type {Position} */ from, /** @type {string[]} */ line) =>
    line.map((usi, index) => {
      const before = line.slice(0, index).reduce(play, from);
      return make("span", {}, " ", sideMark(before.turn), write(before, usi, line[index - 1]));
    });
  if (!(mode instanceof Review)) {
    const hint = lookingAt === null && mode?.hint !== "win" && mode?.hint;
    return { arrows: hint ? [{ move: hint }] : [], text: hint ? [say("best"), ...spell(position, [hint])] : [], better: [] };
  }
  const mistake = mode.variation.length === 0 && mode.mistake(mode.ply);
  if (mistake) {
    const arrows = /** @type {Arrow[]} */ ([{ move: mode.saved.moves[mode.ply - 1], kind: "played" }, { move: mistake.better }]);
    return { arrows, text: [say(mistake.mark)], better: spell(positions[mode.ply - 1], [mistake.better]) };
  }
  const line = isAtEnd(mode) && mode.saved.opponent ? [] : (mode.analysis?.line.slice(0, 3) ?? []);
  return { arrows: line.slice(0, 1).map((move) => ({ move, kind: "other" })), text: line[0] ? [say("best"), ...spell(position, line)] : [], better: [] };
}

/** @param {Review} review */
const isAtEnd = ({ ply, variation, saved }) => ply === saved.moves.length && variation.length === 0;

/** @param {State} state */
function drawControls(state) {
  const { mode, failure, lookingAt } = state;
  const [game, review] = [mode instanceof Game && !failure ? mode : null, mode instanceof Review && !failure ? mode : null];
  const canMove = Boolean(game?.isVisitorsTurn && lookingAt === null);
  const isAside = lookingAt !== null || Boolean(review?.variation.length);
  const next = review?.saved.opponent && isAtEnd(review) && nextOpponent(review.saved);
  const shown = {
    "retry": failure,
    "declare": canMove && game?.rules?.canDeclare,
    "return": isAside,
    "next": next,
    "undo": !review && lookingAt === null,
    "hint": !review && lookingAt === null,
    "resign": !review,
    "next-mistake": review,
    "play-on": review || lookingAt !== null,
    "chart": mode && (review || state.showsGraph),
  };
  const usable = {
    "new": game || review,
    "list": game || review,
    "paste": game || review,
    "download": mode,
    "back": shownPly(state) > 0 || isAside,
    "forward": review?.variation.length ? review.analysis?.line.length : mode && shownPly(state) < mode.saved.moves.length,
    "undo": game?.canUndo && lookingAt === null,
    "hint": canMove,
    "resign": game && !game.saved.ending,
    "next-mistake": review?.nextMistake,
    "play-on": !review || (review.rules && !review.rules.ending),
  };
  if (next) setText("next", say("nextGame", opponentName(next)));
  Object.entries(shown).forEach(([id, holds]) => (element(id).hidden = !holds));
  // A button that was really disabled would drop the focus.
  Object.entries(usable).forEach(([id, holds]) => (element(id).ariaDisabled = String(!holds)));
}

/**
 * A live region speaks whenever it is written to.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {State} state */
function phase({ mode, failure }) {
  if (failure) return "failed";
  if (!mode) return "loading";
  if (mode instanceof Review) return mode.unanalysed > 0 || !mode.rules || !mode.analysis ? "analysing" : "over";
  return mode.isVisitorsTurn && mode.rules ? "playing" : "thinking";
}

/** @param {State} state */
function status({ mode, failure, lookingAt }) {
  if (failure) return say(failure.word);
  if (!mode) return say("loading");
  if (mode instanceof Review) {
    if (mode.variation.length > 0) return say("trying");
    return isAtEnd(mode) && mode.saved.ending ? result(mode.saved) : `${say("reviewing")} · ${mode.ply} / ${mode.saved.moves.length}`;
  }
  if (lookingAt !== null) return say("lookingBack");
  return say(mode.isVisitorsTurn ? (mode.rules?.inCheck ? "check" : "yourMove") : "thinking");
}

/** @param {unknown} error */
const cause = (error) =>
  error instanceof LoadError ? say(error.kind, error.file, error.status) : say("unexpected", error instanceof Error ? error.message : error);
