/**
 * A shogi engine for any page. It runs in a worker, and never blocks yours.
 *
 *     import { Engine } from "./yonabe.js";
 *     const engine = await Engine.load();
 *     await engine.setPosition("startpos moves 7g7f");
 *     const { move } = await engine.search({ movetime: 1000 });
 */

import { download, fetchManifest } from "./download.js";

/**
 * @typedef {object} Rules What the rules say of a position.
 * @property {string} sfen
 * @property {string[]} moves Every legal move, in USI. None once the game is over.
 * @property {boolean} inCheck
 * @property {boolean} canDeclare Whether the mover may claim a win under the 27-point rule.
 * @property {?{reason: "mate" | "noMove" | "repetition" | "perpetualCheck", winner: ?("b" | "w")}} ending
 *
 * @typedef {object} Limits A search ends at the first that it reaches; with none, at `stop`.
 * @property {number} [movetime] Milliseconds.
 * @property {number} [nodes]
 * @property {number} [depth]
 * @property {number} [lines] How many of the best moves to score. One unless set.
 * @property {boolean} [book] Whether the opening book may answer, at once and with no search.
 *
 * @typedef {object} Line
 * @property {number} depth
 * @property {?number} cp Centipawns for the mover, unless there is a mate.
 * @property {?number} mate Plies to mate, negative if the mover is mated.
 * @property {string[]} pv
 *
 * @typedef {object} Progress
 * @property {Line[]} lines The best first.
 * @property {number} nodes
 * @property {number} time Milliseconds.
 *
 * @typedef {Progress & {move: string, book?: true}} Result `move` is a USI move, "resign" or "win".
 *
 * @typedef {object} Options
 * @property {string | URL} [manifest] By default, the manifest.json beside this module.
 * @property {number} [threads] By default, all cores but one, up to 8. Always 1 without isolation.
 * @property {number} [hashMiB] 16 unless set.
 * @property {number} [slice] Milliseconds between looks for messages. With `Infinity` a search
 *   counts nodes exactly as the native engine does, and cannot be stopped.
 * @property {(loaded: number, total: number) => void} [onProgress] In bytes.
 */

/** @typedef {{resolve: (value: any) => void, reject: (error: Error) => void, onInfo?: (progress: Progress) => void}} Call */

export class Engine {
  /** Set once bad bytes have come, or a retry would get them again from the browser's cache. */
  static #distrustsCache = false;
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #nextId = 0;
  /** @type {?Error} */
  #failure = null;
  #worker;

  /**
   * Fetches the engine, the live net and its book. It rejects if any fails to arrive whole.
   * @param {Options} [options]
   */
  static async load(options = {}) {
    const url = new URL(options.manifest ?? new URL("manifest.json", import.meta.url), location.href);
    const { net, book } = await fetchManifest(url);
    const wanted = options.threads ?? Math.min(navigator.hardwareConcurrency - 1, 8);
    const threads = crossOriginIsolated && wanted > 1 ? wanted : 1;
    const program = new URL(threads > 1 ? "./threads.wasm" : "./engine.wasm", import.meta.url);
    const cache = Engine.#distrustsCache ? "reload" : "default";
    const [code, weights, text] = await Promise.all([
      download(program, undefined, cache),
      download(new URL(net.file, url), (loaded) => options.onProgress?.(loaded, net.bytes), cache),
      book && download(new URL(book.file, url), undefined, cache),
    ]);
    const engine = new Engine(net, threads);
    const { hashMiB = 16, slice = 40 } = options;
    try {
      await engine.#call("load", { code, weights, sha256: net.sha256, threads, hashMiB, slice });
      if (book) await engine.#call("book", { text, sha256: book.sha256 });
    } catch (error) {
      engine.close();
      Engine.#distrustsCache = true;
      throw error;
    }
    return engine;
  }

  /**
   * @private
   * @param {import("./download.js").Net} net
   * @param {number} threads
   */
  constructor(net, threads) {
    /** The net that plays, as the manifest describes it. */
    this.net = net;
    /** How many threads search. */
    this.threads = threads;
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = (event) => this.#fail(new Error(event.message || "the worker did not start"));
    this.#worker.onmessage = ({ data: { id, info, value, error } }) => {
      const call = this.#calls.get(id);
      if (info) return call?.onInfo?.(info);
      this.#calls.delete(id);
      return error === undefined ? call?.resolve(value) : call?.reject(new Error(error));
    };
  }

  /**
   * Sets the position, and ends any search. It rejects an illegal move or an impossible position.
   * @param {string} position As after USI's `position`: "startpos moves 7g7f", or "sfen …".
   * @returns {Promise<Rules>}
   */
  setPosition(position) {
    return this.#call("position", position);
  }

  /**
   * Searches the position, once any earlier search has been ended.
   * @param {Limits} [limits]
   * @param {(progress: Progress) => void} [onInfo]
   * @returns {Promise<Result>}
   */
  search(limits = {}, onInfo = undefined) {
    return this.#call("search", limits, onInfo);
  }

  /**
   * Has the search give its best move so far.
   * @returns {Promise<void>}
   */
  stop() {
    return this.#call("stop", null);
  }

  /**
   * Forgets what earlier searches found.
   * @returns {Promise<void>}
   */
  newGame() {
    return this.#call("clear", null);
  }

  /** Ends the worker. Calls that have not been answered reject. */
  close() {
    this.#fail(new Error("the engine has been closed"));
  }

  /** @param {Error} error */
  #fail(error) {
    this.#worker.terminate();
    this.#failure ??= error;
    this.#calls.forEach((call) => call.reject(error));
    this.#calls.clear();
  }

  /**
   * @param {string} name
   * @param {unknown} argument
   * @param {Call["onInfo"]} [onInfo]
   * @returns {Promise<any>}
   */
  #call(name, argument, onInfo) {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const id = this.#nextId++;
      this.#calls.set(id, { resolve, reject, onInfo });
      this.#worker.postMessage({ id, name, argument });
    });
  }
}
