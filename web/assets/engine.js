/**
 * A shogi engine for any page. `yonabe.d.ts` documents it.
 *
 * Bundlers find the worker and the modules by the exact form of each `new URL` here.
 */

import { FUNCTION, LIMITS, OPTIONS, POSITION, check, checked } from "./arguments.js";
import { LoadError, STALL_MILLISECONDS, download, fetchManifest, fetchModule } from "./download.js";

/** @import { Engine as Api, Limits, Net, Options, Progress } from "./yonabe.js" */
/** @typedef {{resolve: (value: any) => void, reject: (error: Error) => void, onInfo?: (progress: Progress) => void}} Call */

/** @implements {Api} */
export class Engine {
  /** Set once bad bytes have come, or a retry would get them again from a cache. */
  static #distrustsCache = false;
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #nextId = 0;
  /** @type {?Error} */
  #failure = null;
  #worker;

  /** @param {Options} [options] */
  static async load(options = {}) {
    const { manifest, threads: asked, hashMiB = 16, slice = 40, onProgress } = checked("the options of load", options, OPTIONS);
    const url = new URL(manifest ?? import.meta.url.replace(/[^/]*$/, "manifest.json"), location.href);
    const { net, book } = await fetchManifest(url).catch((error) => {
      if (!manifest) error.message += ". Under a bundler, give its address: Engine.load({ manifest })";
      throw error;
    });
    const wanted = asked ?? Math.min(navigator.hardwareConcurrency - 1, 8);
    const threads = globalThis.crossOriginIsolated && wanted > 1 ? wanted : 1;
    const program = threads > 1 ? new URL("./threads.bin", import.meta.url) : new URL("./engine.bin", import.meta.url);
    const cache = Engine.#distrustsCache ? "reload" : "default";
    const engine = new Engine(net, threads);
    try {
      const [code, weights, text] = await Promise.all([
        fetchModule(program, cache),
        download(new URL(net.file, url), cache, (loaded) => onProgress?.(loaded, net.bytes)),
        book && download(new URL(book.file, url), cache),
      ]);
      await engine.#hand("load", net.file, { code, weights, sha256: net.sha256, threads, hashMiB, slice });
      if (book) await engine.#hand("book", book.file, { text, sha256: book.sha256 });
      return engine;
    } catch (error) {
      engine.close();
      Engine.#distrustsCache ||= error instanceof LoadError && error.kind === "damaged";
      throw error;
    }
  }

  /**
   * @private
   * @param {Net} net
   * @param {number} threads
   */
  constructor(net, threads) {
    if (!net) throw new TypeError("an engine is made by `await Engine.load()`, not by `new`");
    this.net = net;
    this.threads = threads;
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = ({ message }) => this.#fail(message ? new Error(message) : new LoadError("unreachable", "worker.js"));
    this.#worker.onmessage = ({ data: { id, info, value, error } }) => {
      const call = this.#calls.get(id);
      if (info) return call?.onInfo?.(info);
      this.#calls.delete(id);
      return error ? call?.reject(Object.assign(new Error(error.message), error)) : call?.resolve(value);
    };
  }

  /** @type {Api["setPosition"]} */
  async setPosition(position) {
    check("the position", position, POSITION);
    return this.#call("position", position);
  }

  /**
   * @param {Limits} [limits]
   * @param {Call["onInfo"]} [onInfo]
   * @returns {ReturnType<Api["search"]>}
   */
  async search(limits = {}, onInfo = undefined) {
    if (onInfo) check("the second argument of search", onInfo, FUNCTION);
    return this.#call("search", checked("the limits of search", limits, LIMITS), onInfo);
  }

  /** @type {Api["stop"]} */
  stop() {
    return this.#call("stop", null);
  }

  /** @type {Api["newGame"]} */
  newGame() {
    return this.#call("clear", null);
  }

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
   * Hands the worker a file that has been fetched.
   * @param {string} name
   * @param {string} file
   * @param {object} argument
   */
  async #hand(name, file, argument) {
    // The worker's own scripts may still be on their way.
    const timer = setTimeout(() => this.#fail(new LoadError("stalled", "worker.js")), 2 * STALL_MILLISECONDS);
    await this.#call(name, argument).finally(() => clearTimeout(timer)).catch((error) => {
      if (error.name === "CompileError") throw new LoadError("unsupported", "WebAssembly");
      if (error.name === "NetworkError") throw new LoadError("unreachable", "helper.js");
      throw error.message.includes("SHA-256") ? new LoadError("damaged", file) : error;
    });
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
