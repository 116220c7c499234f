// node wasm_search.js MODULE NODES NET POSITION...
// Prints what the WebAssembly engine makes of each position with this net.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { gunzipSync } from "node:zlib";

import { Wasm } from "../../web/assets/wasm.js";

const [module, nodes, net, ...positions] = process.argv.slice(2);
const wasm = await Wasm.start(await WebAssembly.compile(gunzipSync(fs.readFileSync(module))));
const weights = fs.readFileSync(net);
wasm.call({ load: { sha256: createHash("sha256").update(weights).digest("hex"), threads: 1, hashMiB: 1 } }, weights);
for (const position of positions) {
  wasm.call({ position });
  wasm.call("clear");
  wasm.call({ begin: { nodes: Number(nodes) } });
  const result = wasm.call({ resume: { slice: null, stop: false } });
  console.log(result.move, result.nodes, result.lines.at(-1).cp);
}
