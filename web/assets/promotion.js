/** The question whether to promote, which covers the board until it is answered. */

import { guardAgainstDoubleTap, make } from "./dom.js";

export class PromotionQuestion {
  element = make("div", { className: "choice", role: "dialog", ariaModal: "true", hidden: true });
  #guard = guardAgainstDoubleTap(this.element);

  /** @param {() => void} onCancel */
  constructor(onCancel) {
    this.element.onclick = ({ target }) => target === this.element && onCancel();
    // A press on the backdrop would take the focus away with it.
    this.element.onmousedown = (event) => event.preventDefault();
    this.element.onkeydown = (event) => {
      if (event.key !== "Tab" && !event.key.startsWith("Arrow")) return;
      event.preventDefault();
      [...this.element.querySelectorAll("button")].find((button) => button !== event.target)?.focus();
    };
  }

  /**
   * @param {string} label
   * @param {HTMLButtonElement[]} answers
   */
  ask(label, answers) {
    this.element.replaceChildren(...answers);
    Object.assign(this.element, { hidden: false, ariaLabel: label });
    this.#guard();
    answers[0].focus({ preventScroll: true });
  }

  close() {
    this.element.hidden = true;
  }
}
