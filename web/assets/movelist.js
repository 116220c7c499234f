/** A game's moves as a list to pick from. Its rows are changed in place, so that they keep the focus. */

import { make } from "./dom.js";
import { sideMark } from "./piece.js";

/** @typedef {{side?: import("./shogi.js").Side, text: string, mark?: "mistake" | "blunder"}} Row */

export class MoveList {
  #list;
  #onPick;
  #shown = -1;

  /**
   * @param {HTMLElement} list
   * @param {(ply: number) => void} onPick
   */
  constructor(list, onPick) {
    this.#list = list;
    this.#onPick = onPick;
  }

  /**
   * @param {Row[]} rows The start, and then each move.
   * @param {number} shown
   */
  show(rows, shown) {
    const list = this.#list;
    const hadFocus = list.contains(document.activeElement);
    while (list.children.length > rows.length) list.lastElementChild?.remove();
    for (let ply = list.children.length; ply < rows.length; ply++) {
      list.append(make("button", { type: "button", onclick: () => this.#onPick(ply) }));
    }
    const buttons = list.querySelectorAll("button");
    rows.forEach(({ side, text, mark }, ply) => {
      const button = buttons[ply];
      Object.assign(button, { tabIndex: ply === shown ? 0 : -1, ariaCurrent: ply === shown ? "step" : null, className: mark ?? "" });
      const written = text + (mark ? { mistake: " ?", blunder: " ??" }[mark] : "");
      if (button.dataset.text === `${side} ${written}`) return;
      button.dataset.text = `${side} ${written}`;
      button.replaceChildren(...(side ? [make("small", {}, `${ply} `), sideMark(side)] : []), written);
    });
    if (hadFocus) buttons[shown].focus({ preventScroll: true });
    // `scrollIntoView` would scroll the page as well.
    if (shown !== this.#shown) list.scrollTop = buttons[shown].offsetTop - list.clientHeight / 2;
    this.#shown = shown;
  }
}
