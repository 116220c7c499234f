/** A shogi board with its two piece stands, for touch, mouse and keyboard. */

import { drawArrows } from "./arrows.js";
import { make, makeSvg } from "./dom.js";
import { enableDragging } from "./drag.js";
import { KINDS, NUMERALS, digits, japaneseSquare } from "./notation.js";
import { drawPiece, sideMark } from "./piece.js";
import { PromotionQuestion } from "./promotion.js";
import { HELD, RANKS, isHand, moved, other, parseMove } from "./shogi.js";

/**
 * @typedef {import("./shogi.js").Side} Side
 * @typedef {object} View
 * @property {import("./shogi.js").Position} position
 * @property {Side} [bottom] Whose side is nearest.
 * @property {string} [last] The move that led here.
 * @property {string[]} [moves] The moves that may be made.
 * @property {boolean} [inCheck]
 * @property {import("./arrows.js").Arrow[]} [arrows] Such as `[{ move: "7g7f" }, { move: "P*5e", kind: "played" }]`.
 * @property {"ja" | "en"} [language]
 */

const WORDS = {
  ja: { b: "先手", w: "後手", board: "将棋盤", hand: "持ち駒", promote: "成る", stay: "成らない", target: "指せます" },
  en: { b: "Black", w: "White", board: "Shogi board", hand: "in hand", promote: "Promote", stay: "Do not promote", target: "legal move" },
};

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {(stand: HTMLElement) => HTMLButtonElement[]} */
const droppable = (stand) => [...stand.querySelectorAll("button")].filter((button) => !button.disabled);

export class Board {
  /** @type {Required<View>} */
  #view = /** @type {any} */ (null);
  /** The square or the piece in hand that has been picked up. */
  #picked = "";
  #cells = Array.from({ length: 81 }, () => make("button", { type: "button", tabIndex: -1 }));
  #grid = make("div", { className: "squares", role: "group" }, ...this.#cells);
  #files = make("div", { className: "files", ariaHidden: "true" });
  #ranks = make("div", { className: "ranks", ariaHidden: "true" });
  /** The far one, and the near. Each has a mark, and then a button for each kind. */
  #stands = [0, 1].map(() =>
    make("div", { className: "stand", role: "group" }, make("span", { className: "mark", ariaHidden: "true" }), ...HELD.map(() => make("button", { type: "button" }))));
  #arrows = makeSvg("svg", { class: "arrows", "aria-hidden": "true" });
  #question = new PromotionQuestion(() => this.#putDown());
  #root;
  #onMove;

  /**
   * @param {HTMLElement} root
   * @param {(usi: string) => void} [onMove]
   */
  constructor(root, onMove = () => {}) {
    this.#root = root;
    this.#onMove = onMove;
    const table = make("div", { className: "table" }, this.#files, this.#ranks, this.#grid, this.#question.element);
    root.classList.add("shogi");
    root.replaceChildren(this.#stands[0], table, this.#stands[1]);
    this.#cells[76].tabIndex = 0;
    this.#cells.forEach((cell, index) => {
      cell.onclick = () => this.#touch(this.#squareAt(index));
      cell.onfocus = () => this.#cells.forEach((it) => (it.tabIndex = it === cell ? 0 : -1));
      cell.onkeydown = (event) => this.#steer(event, index);
    });
    this.#stands.forEach((stand) => (stand.onkeydown = (event) => this.#steerOnStand(event, stand)));
    enableDragging(root, { lift: (place) => this.#lift(place), drop: (place) => this.#drop(place) });
    root.addEventListener("keydown", ({ key }) => key === "Escape" && this.#putDown());
  }

  /** @param {View} view */
  show(view) {
    const before = this.#view;
    this.#view = { bottom: "b", last: "", moves: [], inCheck: false, arrows: [], language: "en", ...view };
    if (before?.moves.join() !== this.#view.moves.join()) {
      this.#picked = "";
      this.#question.close();
    }
    this.#draw();
  }

  /** @param {number} index */
  #squareAt(index) {
    const seen = this.#view.bottom === "b" ? index : 80 - index;
    return `${9 - (seen % 9)}${RANKS[Math.floor(seen / 9)]}`;
  }

  /** @param {string} square */
  #cellOf(square) {
    return this.#cells.find((cell) => cell.dataset.place === square);
  }

  /** @param {string} place A square, or a piece in the mover's hand. */
  #touch(place) {
    const { moves } = this.#view;
    const ways = this.#picked ? moves.filter((usi) => usi.startsWith(this.#picked + place)) : [];
    if (ways.length > 1) return this.#offer(ways.sort().reverse());
    const canPick = place !== this.#picked && moves.some((usi) => usi.startsWith(place));
    this.#picked = canPick ? place : "";
    this.#draw();
    if (ways.length === 1) this.#onMove(ways[0]);
    // From a stand, the keyboard goes straight to the board.
    else if (canPick && isHand(place)) this.#focusTarget();
  }

  /** @param {string} place */
  #lift(place) {
    const { moves, position } = this.#view;
    if (!moves.some((usi) => usi.startsWith(place))) return null;
    this.#picked = place;
    this.#draw();
    return drawPiece(moved(position, parseMove(place)), this.#view);
  }

  /** @param {string} place */
  #drop(place) {
    if (this.#cellOf(place)?.classList.contains("target")) this.#touch(place);
    else this.#putDown();
  }

  #focusTarget() {
    this.#cells.findLast((cell) => cell.classList.contains("target"))?.focus({ preventScroll: true });
  }

  #putDown() {
    const from = this.#cellOf(this.#picked);
    this.#picked = "";
    this.#question.close();
    this.#draw();
    from?.focus({ preventScroll: true });
  }

  /** @param {string[]} ways With promotion, and without. */
  #offer(ways) {
    const words = WORDS[this.#view.language];
    const buttons = ways.map((usi) => {
      const move = parseMove(usi);
      const { side, kind } = moved(this.#view.position, move);
      const face = drawPiece({ side, kind: move.promotes ? `+${kind}` : kind }, this.#view);
      const button = make("button", { type: "button" }, face, move.promotes ? words.promote : words.stay);
      button.dataset.move = usi;
      button.onclick = () => {
        this.#putDown();
        this.#cellOf(move.to)?.focus({ preventScroll: true });
        this.#onMove(usi);
      };
      return button;
    });
    this.#question.ask(`${words.promote}?`, buttons);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #steer(event, index) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const [row, column] = [Math.floor(index / 9) + arrow[0], (index % 9) + arrow[1]];
    if (row < 0 || row > 8) droppable(this.#stands[Number(row > 8)])[0]?.focus();
    else if (column >= 0 && column < 9) this.#cells[9 * row + column].focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLElement} stand
   */
  #steerOnStand(event, stand) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    // The far stand is upside down.
    const [down, right] = arrow.map((step) => (stand === this.#stands[0] ? -step : step));
    const buttons = droppable(stand);
    if (down < 0) this.#cells.find((cell) => cell.tabIndex === 0)?.focus();
    else buttons[buttons.findIndex((button) => button === event.target) + right]?.focus();
  }

  #draw() {
    const { position, bottom, last, moves, inCheck, arrows, language } = this.#view;
    const words = WORDS[language];
    const targets = moves.map(parseMove).filter(({ from }) => from === this.#picked).map(({ to }) => to);
    this.#root.lang = language;
    this.#grid.ariaLabel = words.board;
    this.#cells.forEach((cell, index) => {
      const square = this.#squareAt(index);
      const piece = position.board[square];
      const states = {
        picked: square === this.#picked,
        target: targets.includes(square),
        movable: moves.some((usi) => usi.startsWith(square)),
        left: last.slice(0, 2) === square,
        arrived: last.slice(2, 4) === square,
        checked: inCheck && piece?.kind === "K" && piece.side === position.turn,
      };
      Object.entries(states).forEach(([name, holds]) => cell.classList.toggle(name, holds));
      cell.dataset.place = square;
      cell.ariaPressed = states.movable ? String(states.picked) : null;
      const place = language === "ja" ? japaneseSquare(square) : digits(square);
      const parts = [place, piece && this.#name(piece), states.target && words.target];
      cell.ariaLabel = parts.filter(Boolean).join(", ");
      this.#put(cell, piece);
    });
    drawArrows(this.#arrows, arrows, bottom);
    if (arrows.length > 0) this.#grid.after(this.#arrows);
    else this.#arrows.remove();
    const lines = bottom === "b" ? [0, 1, 2, 3, 4, 5, 6, 7, 8] : [8, 7, 6, 5, 4, 3, 2, 1, 0];
    this.#files.replaceChildren(...lines.map((line) => make("span", {}, String(9 - line))));
    const rank = (/** @type {number} */ line) => (language === "ja" ? NUMERALS[line] : String(line + 1));
    this.#ranks.replaceChildren(...lines.map((line) => make("span", {}, rank(line))));
    [other(bottom), bottom].forEach((side, place) => this.#drawStand(this.#stands[place], side));
  }

  /**
   * @param {HTMLElement} stand
   * @param {Side} side
   */
  #drawStand(stand, side) {
    const { position, moves, language } = this.#view;
    stand.querySelectorAll("button").forEach((button, index) => {
      const kind = HELD[index];
      const [place, count] = [`${kind}*`, position.hands[side][kind]];
      const canDrop = side === position.turn && moves.some((usi) => usi.startsWith(place));
      Object.assign(button, { hidden: !count, disabled: !canDrop, ariaLabel: `${this.#name({ side, kind })} ×${count}` });
      this.#put(button, count ? { side, kind } : undefined, count);
      button.classList.toggle("picked", canDrop && place === this.#picked);
      if (canDrop) button.dataset.place = place;
      else delete button.dataset.place;
      button.onclick = () => this.#touch(place);
    });
    stand.ariaLabel = `${WORDS[language][side]} ${WORDS[language].hand}`;
    stand.classList.toggle("to-move", side === position.turn);
    stand.firstElementChild?.replaceChildren(sideMark(side));
  }

  /**
   * A piece that has not changed is left alone, since its shadows are slow to paint.
   * @param {HTMLElement} place
   * @param {import("./shogi.js").Piece} [piece]
   */
  #put(place, piece, count = 1) {
    const look = piece ? [piece.side, piece.kind, count, this.#view.bottom, this.#view.language].join() : "";
    if (place.dataset.look === look) return;
    place.dataset.look = look;
    place.replaceChildren(...(piece ? [drawPiece(piece, this.#view)] : []), count > 1 ? make("b", {}, String(count)) : "");
  }

  /** @param {import("./shogi.js").Piece} piece */
  #name({ side, kind }) {
    const { language } = this.#view;
    return `${WORDS[language][side]} ${KINDS[kind][language === "ja" ? 1 : 2]}`;
  }
}
