"use client";

import { useEffect, useRef } from "react";

import { Engine } from "../src/shogi/yonabe.js";

async function play(board) {
  // The element cannot be defined on the server, so it is imported only here.
  await import("../src/shogi/yonabe-board.js");
  const engine = await Engine.load({ manifest: "/shogi/manifest.json", threads: 2 });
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
  const live = await import(/* webpackIgnore: true */ address);
  document.body.dataset.live = (await (await live.Engine.load()).search({ level: 1 })).move;
}

export default function Page() {
  const board = useRef(null);
  useEffect(() => void play(board.current), []);
  return <yonabe-board ref={board} style={{ display: "block", width: "24rem" }} />;
}
