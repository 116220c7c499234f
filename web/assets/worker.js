/** The engine's own thread. It searches in slices, and hears messages between them. */

import { Wasm } from "./wasm.js";

/** @type {Wasm} */
let wasm;
/** @type {Worker[]} */
let helpers = [];
let slice = Infinity;
/** Messages are answered in order. Any that is waiting ends the search before it. */
let queue = Promise.resolve();
let waiting = 0;

/** @type {Record<string, (argument: any, id: number) => unknown>} */
const handlers = {
  async load({ code, weights, sha256, threads, hashMiB, slice: milliseconds }) {
    const module = await WebAssembly.compile(code);
    wasm = await Wasm.start(module);
    wasm.call({ load: { sha256, threads, hashMiB } }, weights);
    slice = milliseconds;
    helpers = await Promise.all(Array.from({ length: threads - 1 }, () => startHelper(module)));
  },

  book: ({ text, sha256 }) => wasm.call({ book: sha256 }, text),
  position: (position) => wasm.call({ position }),
  clear: () => wasm.call("clear"),
  stop: () => undefined,

  async search(limits, id) {
    // The book and the levels answer at once.
    const known = wasm.call({ begin: { ...limits, seed: Math.floor(Math.random() * 2 ** 32) } });
    if (known) return known;
    const helping = helpers.map((helper, index) => ask(helper, { index }));
    for (;;) {
      const progress = wasm.call({ resume: { slice, stop: waiting > 0 } });
      if (progress.move) return Promise.all(helping).then(() => progress);
      if (progress.lines.length > 0) postMessage({ id, info: progress });
      await hearMessages();
    }
  },
};

/** A thread that has not started by then is replaced, until the page gives up on the whole load. */
const START_MILLISECONDS = 8000;

/** @param {WebAssembly.Module} module */
async function startHelper(module) {
  const message = { module, memory: wasm.exports.memory, address: wasm.allocateThread() };
  for (;;) {
    const helper = new Worker(new URL("./helper.js", import.meta.url), { type: "module" });
    const silence = new Promise((resolve) => setTimeout(resolve, START_MILLISECONDS, false));
    if (await Promise.race([ask(helper, message).then(() => true), silence])) return helper;
    helper.terminate();
  }
}

/**
 * @param {Worker} helper
 * @param {object} message
 */
function ask(helper, message) {
  return new Promise((resolve, reject) => {
    helper.onmessage = ({ data }) => (data ? reject(new Error(data)) : resolve(undefined));
    helper.onerror = () => reject(new DOMException("a search thread did not start", "NetworkError"));
    helper.postMessage(message);
  });
}

/** Unlike a timer, a channel is neither clamped nor slowed in a hidden tab. */
const channel = new MessageChannel();

function hearMessages() {
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

onmessage = ({ data: { id, name, argument } }) => {
  waiting += 1;
  queue = queue.then(async () => {
    waiting -= 1;
    try {
      postMessage({ id, value: await handlers[name](argument, id) });
    } catch (error) {
      const { name, message } = error instanceof Error ? error : new Error(String(error));
      postMessage({ id, error: { name, message } });
    }
  });
};
