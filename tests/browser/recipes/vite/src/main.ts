import { Engine } from "./shogi/yonabe.js";
import "./shogi/yonabe-board.js";

const engine = await Engine.load({ manifest: "/shogi/manifest.json", threads: 2 });
const board = document.querySelector("yonabe-board")!;
board.moves = (await engine.setPosition("startpos")).moves;
board.addEventListener("yonabe-move", async ({ detail }) => {
  const position = `startpos moves ${detail}`;
  await engine.setPosition(position);
  const { move } = await engine.search({ nodes: 1000 });
  board.position = `${position} ${move}`;
  document.title = `threads ${engine.threads}`;
});

// The other recipe: the module is fetched from the site, so it is always as new as the net.
const address = new URL("/shogi/yonabe.js", location.href).href;
const live: typeof import("./shogi/yonabe.js") = await import(/* @vite-ignore */ address);
document.body.dataset.live = (await (await live.Engine.load()).search({ level: 1 })).move;

// @ts-expect-error The types refuse a bare number.
export const wrong = () => engine.search(1000);
