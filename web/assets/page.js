/** The play page: it joins the board, the game and the controls. */

import { Board } from "./board.js";
import { find, make } from "./dom.js";
import { Engine } from "./engine.js";
import { Game, isSaved, newGame } from "./game.js";
import { drawGraph, showScore } from "./graph.js";
import { MARKS, japanese, kif, western } from "./notation.js";
import { START, other, parseSfen, replay } from "./shogi.js";
import { WORDS } from "./words.js";

const element = (/** @type {string} */ id) => find(id, HTMLElement);
const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);

/** Several sites can share an origin, as on GitHub Pages. */
const STORE = `yonabe ${new URL(".", location.href).pathname}`;
const stored = recall();

const page = {
  /** @type {"ja" | "en"} */
  language: (stored.language ?? navigator.language).startsWith("ja") ? "ja" : "en",
  showsGraph: stored.showsGraph === true,
  isFlipped: false,
  /** @type {?number} The ply that is being looked back at. */
  review: null,
  /** @type {?{word: string, detail: string}} */
  trouble: null,
  /** @type {?Engine} */
  engine: null,
  /** @type {?Game} */
  game: null,
};
const board = new Board(element("board"), (usi) => page.game?.play(usi));
const say = (/** @type {string} */ word) => WORDS[page.language][word];

/** @returns {{language?: string, showsGraph?: boolean, game?: unknown}} */
function recall() {
  try {
    return JSON.parse(localStorage.getItem(STORE) ?? "{}") ?? {};
  } catch {
    return { game: "unreadable" };
  }
}

function remember() {
  Object.assign(stored, { language: page.language, showsGraph: page.showsGraph });
  stored.game = page.game?.saved ?? stored.game;
  try {
    localStorage.setItem(STORE, JSON.stringify(stored));
  } catch {
    // Storage is full or forbidden. The game goes on, for as long as the page does.
  }
}

async function load() {
  page.engine?.close();
  Object.assign(page, { trouble: null, engine: null, game: null });
  draw();
  try {
    const engine = await Engine.load({
      manifest: document.querySelector("link[rel=yonabe-manifest]")?.getAttribute("href") ?? undefined,
      onProgress: (value, max) => Object.assign(element("progress"), { max, value }),
    });
    const saved = await soundGame(engine, stored.game);
    element("notice").hidden = saved !== null || stored.game === undefined;
    const onChange = () => update({ review: null });
    page.engine = engine;
    page.game = new Game(engine, saved ?? newGame("b", 2), onChange, (error) => fail("engineFailed", error));
    page.game.proceed();
  } catch (error) {
    fail("loadFailed", error);
  }
}

/**
 * @param {Engine} engine
 * @param {unknown} saved
 */
async function soundGame(engine, saved) {
  if (!isSaved(saved)) return null;
  return engine.setPosition(`startpos moves ${saved.moves.join(" ")}`).then(() => saved, () => null);
}

/**
 * @param {string} word
 * @param {unknown} error
 */
function fail(word, error) {
  update({ trouble: { word, detail: error instanceof Error ? error.message : String(error) } });
}

/** @param {Partial<typeof page>} changes */
function update(changes) {
  Object.assign(page, changes);
  remember();
  draw();
}

function draw() {
  const { language, trouble, engine, game } = page;
  document.documentElement.lang = language;
  document.title = say("title");
  for (const it of document.querySelectorAll("[data-word]")) it.textContent = say(it.getAttribute("data-word") ?? "");
  element("status").textContent = status();
  element("detail").textContent = trouble?.detail ?? "";
  element("retry").hidden = !trouble;
  element("progress").hidden = Boolean(engine || trouble);
  document.body.dataset.state = trouble ? "failed" : state();

  const isPlaying = Boolean(game && !game.saved.ending);
  button("new").disabled = button("download").disabled = !game;
  button("undo").disabled = !game?.canUndo;
  button("resign").disabled = !isPlaying;
  button("declare").hidden = !(game?.isVisitorsTurn && game.rules?.canDeclare);
  find("shows-graph", HTMLInputElement).checked = page.showsGraph;
  element("chart").hidden = !page.showsGraph;

  if (!engine || !game) return board.show({ position: parseSfen(START), language });
  const { id, generation } = engine.net;
  const facts = [`${say("net")} ${id.slice(0, 12)}`, `${say("generation")} ${generation}`];
  element("net").textContent = [...facts, `${say("threads")} ${engine.threads}`].join(" · ");
  element("level").textContent = say(`level${game.saved.level}`);
  drawGame(game);
}

/** @param {Game} game */
function drawGame({ saved: { moves, scores, side }, rules, isVisitorsTurn }) {
  const { language, review } = page;
  const positions = replay(START, moves);
  const shown = review ?? moves.length;
  const now = review === null && !page.trouble ? rules : null;
  board.show({
    position: positions[shown],
    bottom: page.isFlipped ? other(side) : side,
    last: moves[shown - 1] ?? "",
    moves: (isVisitorsTurn && now?.moves) || [],
    inCheck: now?.inCheck ?? false,
    language,
  });

  const write = language === "ja" ? japanese : western;
  const texts = moves.map((usi, ply) => MARKS[positions[ply].turn] + write(positions[ply], usi, moves[ply - 1]));
  const list = find("moves", HTMLSelectElement);
  const rows = [say("startPosition"), ...texts.map((text, ply) => `${ply + 1}\u2002${text}`)];
  list.replaceChildren(...rows.map((row) => make("option", {}, row)));
  list.selectedIndex = shown;
  element("spoken").textContent = texts.at(-1) ?? "";
  button("back").disabled = shown === 0;
  button("forward").disabled = review === null;

  drawGraph(find("graph", SVGSVGElement), scores, shown);
  const score = scores.slice(0, shown + 1).findLast((it) => typeof it === "number");
  element("score").textContent = page.showsGraph && typeof score === "number" ? `☗ ${showScore(score)}` : "";
}

function state() {
  const { game } = page;
  if (!game) return "loading";
  if (game.saved.ending) return "over";
  return game.isVisitorsTurn && game.rules ? "playing" : "thinking";
}

function status() {
  const { game, trouble, review } = page;
  if (trouble) return say(trouble.word);
  if (!game) return say("loading");
  if (review !== null) return say("reviewing");
  const { ending, side } = game.saved;
  if (ending) return `${say(ending.winner ? (ending.winner === side ? "won" : "lost") : "drawn")} ${say(ending.reason)}`;
  return say(game.isVisitorsTurn ? (game.rules?.inCheck ? "check" : "yourMove") : "thinking");
}

/** @param {number} ply */
function lookAt(ply) {
  update({ review: ply < (page.game?.saved.moves.length ?? 0) ? Math.max(ply, 0) : null });
}

/**
 * Opens a dialog, and has `act` take its form unless the visitor backs out.
 * @param {string} id
 * @param {(form: FormData) => void} act
 */
function ask(id, act) {
  const dialog = find(id, HTMLDialogElement);
  dialog.onsubmit = ({ target, submitter }) => {
    if (target instanceof HTMLFormElement && submitter?.classList.contains("main")) act(new FormData(target));
  };
  dialog.showModal();
}

/** @param {FormData} form */
function startGame(form) {
  const choice = form.get("side");
  const isBlack = choice === "random" ? Math.random() < 0.5 : choice === "b";
  page.isFlipped = false;
  element("notice").hidden = true;
  page.engine?.newGame().catch((error) => fail("engineFailed", error));
  page.game?.proceed(newGame(isBlack ? "b" : "w", Number(form.get("level"))));
}

function downloadKif() {
  if (!page.game || !page.engine) return;
  const { saved } = page.game;
  const [you, rival] = [say("you"), `yonabe ${page.engine.net.id.slice(0, 12)} (${say(`level${saved.level}`)})`];
  const text = kif(saved, saved.side === "b" ? { b: you, w: rival } : { b: rival, w: you });
  const day = new Date(saved.started).toLocaleDateString("sv");
  const href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  make("a", { href, download: `yonabe-${day}.kifu` }).click();
}

const moveList = find("moves", HTMLSelectElement);
moveList.onchange = () => lookAt(moveList.selectedIndex);
button("back").onclick = () => lookAt(moveList.selectedIndex - 1);
button("forward").onclick = () => lookAt(moveList.selectedIndex + 1);
button("language").onclick = () => update({ language: page.language === "ja" ? "en" : "ja" });
button("flip").onclick = () => update({ isFlipped: !page.isFlipped });
button("retry").onclick = load;
button("new").onclick = () => ask("setup", startGame);
button("undo").onclick = () => page.game?.undo();
button("resign").onclick = () => ask("resigning", () => page.game?.resign());
button("declare").onclick = () => page.game?.declare();
button("download").onclick = downloadKif;
element("shows-graph").onchange = () => update({ showsGraph: !page.showsGraph });
await load();
