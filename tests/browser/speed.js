// Nodes a second in Chromium, beside the native engine's in the same run.
// YONABE_BIN=target/release node tests/browser/speed.js POSITIONS

import fs from "node:fs";
import path from "node:path";

import { converse, host, launch, publishedRun, tab } from "./support.js";

const NODES = 300000;
const lines = fs.readFileSync(process.argv[2], "utf8").split("\n").filter(Boolean);
const positions = lines.map((line) => (/^(sfen|startpos)/.test(line) ? line : `sfen ${line}`));

const browser = await launch();
const [page, { url }] = [await tab(browser), await host(path.join(publishedRun(), "site"))];
await page.goto(url);
await page.evaluate(async () => (globalThis.engine = await (await import("./yonabe.js")).Engine.load()));
const native = converse("yonabe-usi");
await native.ask("setoption name USI_Hash value 16\nisready", "readyok");

const total = { wasm: [0, 0], native: [0, 0] };
const add = (sum, ...terms) => terms.forEach((term, n) => (sum[n] += Number(term)));
for (const position of positions) {
  const { nodes, time } = await page.evaluate(async ([position, nodes]) => {
    await globalThis.engine.setPosition(position);
    return globalThis.engine.search({ nodes });
  }, [position, NODES]);
  add(total.wasm, nodes, time);
  const info = (await native.ask(`position ${position}\ngo nodes ${NODES}`, "bestmove")).at(-2);
  add(total.native, ...info.match(/nodes (\d+) .*time (\d+)/).slice(1));
}
const [wasm, own] = [total.wasm, total.native].map(([nodes, time]) => Math.round((1000 * nodes) / time));
console.log(`WASM ${wasm}, native ${own} nodes a second: ${(wasm / own).toFixed(2)}×`);
native.close();
await browser.close();
