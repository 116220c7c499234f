/** One more search thread. It shares the engine's memory, and meets it only in the hash table. */

import { Wasm } from "./wasm.js";

/** @type {Wasm} */
let wasm;

onmessage = async ({ data: { module, memory, address, index } }) => {
  try {
    if (module) {
      wasm = await Wasm.start(module, memory);
      wasm.becomeThread(address);
    } else {
      wasm.exports.help(index);
    }
    postMessage(null);
  } catch (error) {
    postMessage(String(error));
  }
};
