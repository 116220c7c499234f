/** The engine's WebAssembly module, and the calls into it. `src/exports.rs` is the other side. */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {(requestLength: number) => number} call
 * @property {() => number} reply_length
 * @property {(bytes: number) => number} allocate
 * @property {(index: number) => void} help
 * @property {WebAssembly.Global} __stack_pointer
 * @property {WebAssembly.Global} __tls_size
 * @property {(address: number) => void} __wasm_init_tls
 */

const STACK_BYTES = 2 << 20;
/** In pages of 64 KiB. The threaded module is linked for these. */
const SHARED_MEMORY = { initial: 64, maximum: 16384, shared: true };

export class Wasm {
  /**
   * @param {WebAssembly.Module} module
   * @param {WebAssembly.Memory} [memory] That of the thread which this one is to help.
   */
  static async start(module, memory) {
    const isThreaded = WebAssembly.Module.imports(module).some(({ kind }) => kind === "memory");
    memory ??= isThreaded ? new WebAssembly.Memory(SHARED_MEMORY) : undefined;
    const env = { now: () => performance.now(), ...(memory && { memory }) };
    const { exports } = await WebAssembly.instantiate(module, { env });
    return new Wasm(/** @type {Exports} */ (/** @type {unknown} */ ({ memory, ...exports })));
  }

  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  /**
   * @param {object | string} request
   * @param {ArrayBuffer} [attachment]
   * @returns {any}
   */
  call(request, attachment = new ArrayBuffer(0)) {
    const { memory, reserve, call, reply_length } = this.exports;
    const text = new TextEncoder().encode(JSON.stringify(request));
    const input = reserve(text.length + attachment.byteLength);
    new Uint8Array(memory.buffer).set(text, input);
    new Uint8Array(memory.buffer).set(new Uint8Array(attachment), input + text.length);
    const output = call(text.length);
    // A copy, since text cannot be decoded from shared memory.
    const bytes = new Uint8Array(memory.buffer, output, reply_length()).slice();
    const reply = JSON.parse(new TextDecoder().decode(bytes));
    if ("Err" in reply) throw new Error(reply.Err);
    return reply.Ok;
  }

  /** Sets memory aside for another thread. Its stack ends at the address, and its locals begin. */
  allocateThread() {
    return this.exports.allocate(STACK_BYTES + this.exports.__tls_size.value) + STACK_BYTES;
  }

  /** @param {number} address From `allocateThread`. */
  becomeThread(address) {
    this.exports.__stack_pointer.value = address;
    this.exports.__wasm_init_tls(address);
  }
}
