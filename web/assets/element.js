/** The board as `<yonabe-board>`, for other people's pages. `yonabe.d.ts` documents it. */

import { Board } from "./board.js";
import { make } from "./dom.js";
import { parseUsi, replay } from "./shogi.js";

/** @import { BoardElement } from "./yonabe.js" */

/** @implements {BoardElement} */
class YonabeBoard extends HTMLElement {
  static observedAttributes = ["position", "bottom", "lang"];
  /** @type {Pick<BoardElement, "moves" | "inCheck" | "arrows">} */
  #given = { moves: [], inCheck: false, arrows: [] };
  #board;

  constructor() {
    super();
    const root = make("div");
    const styles = make("link", { rel: "stylesheet", href: String(new URL("./board.css", import.meta.url)) });
    this.attachShadow({ mode: "open" }).append(styles, root);
    this.#board = new Board(root, (detail) => this.dispatchEvent(new CustomEvent("yonabe-move", { detail, bubbles: true })));
  }

  connectedCallback() {
    // What a page set before this module came hides the accessors.
    for (const [name, value] of Object.entries(this)) {
      if (Object.hasOwn(YonabeBoard.prototype, name) && Reflect.deleteProperty(this, name)) Reflect.set(this, name, value);
    }
    this.#draw();
  }

  attributeChangedCallback() {
    this.#draw();
  }

  get position() {
    return this.getAttribute("position") ?? "startpos";
  }

  set position(text) {
    parseUsi(text);
    this.setAttribute("position", text);
  }

  get bottom() {
    return this.getAttribute("bottom") === "w" ? "w" : "b";
  }

  set bottom(side) {
    this.setAttribute("bottom", side);
  }

  get moves() {
    return this.#given.moves;
  }

  set moves(moves) {
    this.#draw({ moves });
  }

  get inCheck() {
    return this.#given.inCheck;
  }

  set inCheck(inCheck) {
    this.#draw({ inCheck });
  }

  get arrows() {
    return this.#given.arrows;
  }

  set arrows(arrows) {
    this.#draw({ arrows });
  }

  #draw(changes = {}) {
    Object.assign(this.#given, changes);
    const { start, moves } = parseUsi(this.position);
    const language = this.closest("[lang]")?.getAttribute("lang")?.startsWith("ja") ? "ja" : "en";
    const position = replay(start, moves)[moves.length];
    this.#board.show({ ...this.#given, position, bottom: this.bottom, last: moves.at(-1) ?? "", language });
  }
}

if (!customElements.get("yonabe-board")) customElements.define("yonabe-board", YonabeBoard);
