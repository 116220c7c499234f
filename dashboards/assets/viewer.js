/**
 * The viewer of games and reviews. Row `n` of its table is move `n`, between a row for the start
 * and one for the end. The address `#n` and the graph's point `n` are that same row.
 */

import { Board } from "../../web/assets/board.js";
import { find } from "../../web/assets/dom.js";
import { drawGraph, plyAt } from "../../web/assets/graph.js";
import { japanese, western } from "../../web/assets/notation.js";
import { other, replay } from "../../web/assets/shogi.js";

/** Those of the teacher's move, the engine's and the game's. */
const ARROW_KINDS = /** @type {const} */ (["best", "other", "played"]);

/** @type {(text: string) => boolean} */
const isMove = (text) => /\d/.test(text);

/**
 * One arrow for each different move, the teacher's first.
 * @param {HTMLElement} row
 */
function arrowsOf({ dataset: { choices, move = "" } }) {
  const [best, engines] = choices?.split(" ") ?? [];
  const moves = choices ? [best, engines === move ? "" : engines, move] : [];
  return moves.flatMap((move, index) => (isMove(move) && moves.indexOf(move) === index ? { move, kind: ARROW_KINDS[index] } : []));
}

/**
 * @param {HTMLElement} root
 * @param {"en" | "ja"} language
 */
export function showViewer(root, language) {
  const rows = [...root.querySelectorAll("tr")].slice(1);
  const moves = rows.flatMap((row) => row.dataset.move ?? []);
  const positions = replay(root.dataset.sfen ?? "", moves);
  const [board, graph] = [new Board(find("board", HTMLElement)), find("graph", HTMLElement)];
  const [svgs, end] = [[...graph.querySelectorAll("svg")], rows.length - 1];
  const lines = ["first", "second"].map((line) => rows.map(({ dataset }) => (dataset[line] ? Number(dataset[line]) : null)));
  const dots = rows.map((row) => (row.classList.contains("blunder") ? "blunder" : undefined));
  let shown = 0;
  /** @type {import("../../web/assets/shogi.js").Side} */
  let bottom = "b";

  /** @param {number} wanted */
  function show(wanted) {
    shown = Math.min(Math.max(wanted, 0), end);
    const row = rows[shown];
    const ply = row.dataset.choices ? shown - 1 : Math.min(shown, moves.length);
    board.show({ position: positions[ply], last: moves[ply - 1] ?? "", arrows: arrowsOf(row), bottom, language });
    svgs.forEach((svg, line) => drawGraph(svg, lines[line], shown, line === 1 ? dots : []));
    rows.forEach((it) => (it.ariaCurrent = it === row ? "step" : null));
    root.querySelectorAll("a").forEach((link) => (link.ariaCurrent = link.hash === `#${shown}` ? "step" : null));
    find("language", HTMLAnchorElement).hash = String(shown);
    // `scrollIntoView` would scroll the page as well.
    const list = /** @type {HTMLElement} */ (row.closest(".moves"));
    list.scrollTop = row.offsetTop - list.clientHeight / 4;
  }

  // Steps replace the address, so that Back leaves the page and Forward returns to the move.
  const keepAddress = () => history.replaceState(null, "", `#${shown}`);
  const go = (/** @type {number} */ wanted) => (show(wanted), keepAddress());
  const followAddress = () => show(Number(/^#(\d+)$/.exec(location.hash)?.[1] ?? root.dataset.openingMove));

  rows.forEach((row, number) => {
    for (const span of row.querySelectorAll(".usi")) {
      const [before, usi] = [positions[number - 1], span.textContent];
      const text = language === "ja" ? japanese(before, usi, moves[number - 2]) : western(before, usi);
      span.replaceChildren(`${before.turn === "b" ? "▲" : "△"}${text}`);
    }
    row.onclick = () => go(number);
  });
  /** By the id of a button, with its key. @type {Record<string, [string, () => void]>} */
  const actions = {
    first: ["Home", () => go(0)],
    back: ["ArrowLeft", () => go(shown - 1)],
    forward: ["ArrowRight", () => go(shown + 1)],
    last: ["End", () => go(end)],
    flip: ["f", () => ((bottom = other(bottom)), show(shown))],
  };
  Object.entries(actions).forEach(([id, [, act]]) => (find(id, HTMLElement).onclick = act));
  addEventListener("keydown", (event) => {
    const action = Object.values(actions).find(([key]) => key === event.key);
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    event.preventDefault();
    action[1]();
  });
  // Browsers limit how often an address may change, so a drag changes it only at its end.
  graph.onpointerdown = graph.onpointermove = ({ buttons, clientX }) => buttons && show(plyAt(svgs[0], clientX, end));
  graph.onpointerup = graph.onpointercancel = graph.onpointerleave = keepAddress;
  addEventListener("hashchange", followAddress);
  followAddress();
}
