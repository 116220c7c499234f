// Each net's load time and nodes a second in Chromium, beside the native engine's in the same run.
// YONABE_BIN=target/release node tests/browser/speed.js POSITIONS [NET ...]

import fs from "node:fs";
import path from "node:path";

import { converse, host, launch, publishedRun, tab } from "./support.js";

const NODES = 300000;
const [file, ...nets] = process.argv.slice(2);
const lines = fs.readFileSync(file, "utf8").split("\n").filter(Boolean);
const positions = lines.map((line) => (/^(sfen|startpos)/.test(line) ? line : `sfen ${line}`));
const browser = await launch();

async function load(name) {
  const site = path.join(publishedRun("--from", name), "site");
  const [page, { url }] = [await tab(browser), await host(site)];
  fs.writeFileSync(path.join(site, "blank.html"), "");
  await page.goto(`${url}blank.html`);
  const { net, milliseconds } = await page.evaluate(async () => {
    const { Engine } = await import("./yonabe.js");
    const started = performance.now();
    globalThis.engine = await Engine.load();
    return { net: globalThis.engine.net, milliseconds: Math.round(performance.now() - started) };
  });
  const usi = converse("yonabe-usi");
  await usi.ask(`setoption name USI_Hash value 16\nsetoption name EvalFile value ${path.join(site, net.file)}\nisready`, "readyok");
  return { name, page, usi, milliseconds, wasm: [0, 0], native: [0, 0] };
}

const players = [];
for (const name of nets.length ? nets : ["shipped"]) players.push(await load(name));

const add = (sum, ...terms) => terms.forEach((term, n) => (sum[n] += Number(term)));
for (const position of positions) {
  for (const { page, usi, wasm, native } of players) {
    const { nodes, time } = await page.evaluate(async ([position, nodes]) => {
      await globalThis.engine.setPosition(position);
      return globalThis.engine.search({ nodes });
    }, [position, NODES]);
    add(wasm, nodes, time);
    const info = (await usi.ask(`position ${position}\ngo nodes ${NODES}`, "bestmove")).at(-2);
    add(native, ...info.match(/nodes (\d+) .*time (\d+)/).slice(1));
  }
}

for (const { name, usi, milliseconds, ...totals } of players) {
  const [wasm, native] = [totals.wasm, totals.native].map(([nodes, time]) => Math.round((1000 * nodes) / time));
  console.log(`${name}: loads in ${milliseconds} ms; WASM ${wasm}, native ${native} nodes a second: ${(wasm / native).toFixed(2)}×`);
  usi.close();
}
await browser.close();
