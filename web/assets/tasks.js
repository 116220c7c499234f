/** There is one engine, and only the newest task may use it. */

/** @import { Engine } from "./yonabe.js" */

export class Tasks {
  #engine;
  #newest = 0;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * The engine for a new task. The calls of earlier tasks never settle, so those go no further.
   * @returns {Pick<Engine, "net" | "setPosition" | "search" | "newGame">}
   */
  start() {
    const task = ++this.#newest;
    /** @type {<T>(call: () => Promise<T>) => Promise<T>} */
    const whileNewest = (call) =>
      new Promise((resolve, reject) => {
        if (task !== this.#newest) return;
        call().then((value) => task === this.#newest && resolve(value), (error) => task === this.#newest && reject(error));
      });
    return {
      net: this.#engine.net,
      setPosition: (position) => whileNewest(() => this.#engine.setPosition(position)),
      newGame: () => whileNewest(() => this.#engine.newGame()),
      search: (limits) => whileNewest(() => this.#engine.search(limits)),
    };
  }
}
