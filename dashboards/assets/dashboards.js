/** What moves on the dashboards: the present stage, local times, boards and replays. */

import { Board } from "../../web/assets/board.js";
import { find } from "../../web/assets/dom.js";
import { drawGraph } from "../../web/assets/graph.js";
import { western } from "../../web/assets/notation.js";
import { parseSfen, replay } from "../../web/assets/shogi.js";

const POLL_MILLISECONDS = 2000;

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

/** @param {string} name A page of ours, which the server has escaped. */
async function fetchPage(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @type {(page: Document) => string | null | undefined} */
const keyOf = (page) => page.querySelector("[data-key]")?.getAttribute("data-key");

/** Keeps the overview up to date. The whole of it is fetched only when the stage changes. */
async function follow() {
  try {
    if (!document.hidden) {
      const now = await fetchPage("now.html");
      if (keyOf(now) === keyOf(document)) {
        document.getElementById("now")?.replaceChildren(...now.body.childNodes);
      } else {
        const main = (await fetchPage("index.html")).querySelector("main");
        document.querySelector("main")?.replaceChildren(...(main?.childNodes ?? []));
        localiseTimes();
      }
    }
  } catch {
    document.getElementById("now")?.replaceChildren("The server does not answer, so this page may be out of date.");
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

/** @param {HTMLElement} root */
function showReplay(root) {
  const rows = [...root.querySelectorAll("tr")].filter((row) => row.dataset.move);
  const moves = rows.map((row) => row.dataset.move ?? "");
  const positions = replay(root.dataset.sfen ?? "", moves);
  const [board, slider] = [new Board(find("board", HTMLElement)), find("ply", HTMLInputElement)];
  /** @type {(text?: string) => ?number} */
  const score = (text) => (text ? Number(text) : null);
  // A review has two opinions of every move, and a game has one from each side in turn.
  const lines = root.classList.contains("review")
    ? ["score", "teacher"].map((key) => positions.map((_, ply) => score(rows[ply]?.dataset[key])))
    : ["b", "w"].map((side) => positions.map(({ turn }, ply) => (turn === side ? score(rows[ply]?.dataset.score) : null)));
  const show = (/** @type {number} */ wanted) => {
    slider.valueAsNumber = wanted;
    const ply = slider.valueAsNumber;
    board.show({ position: positions[ply], last: moves[ply - 1] ?? "" });
    root.querySelectorAll("svg").forEach((svg, index) => drawGraph(svg, lines[index], ply));
    rows.forEach((row, index) => row.classList.toggle("shown", index === ply - 1));
    root.querySelector(".moves")?.scrollTo({ top: (rows[ply - 1]?.offsetTop ?? 0) - 120 });
  };
  rows.forEach((row, ply) => {
    for (const span of row.querySelectorAll(".usi")) {
      if (/\d/.test(span.textContent)) span.replaceChildren(western(positions[ply], span.textContent));
    }
    row.onclick = () => show(ply + 1);
  });
  slider.oninput = () => show(slider.valueAsNumber);
  addEventListener("keydown", ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && target === document.body) show(slider.valueAsNumber + step);
  });
  show(0);
}

localiseTimes();
if (document.querySelector("[data-live]")) setTimeout(follow, POLL_MILLISECONDS);
for (const root of document.querySelectorAll("div")) {
  if (root.id === "replay") showReplay(root);
  else if (root.dataset.sfen) new Board(root).show({ position: parseSfen(root.dataset.sfen) });
}
