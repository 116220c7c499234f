/** The play page: it joins the engine, the game, the storage and the controls. */

import { players } from "./describe.js";
import { chooseGame, confirm, pasteGame, pickGame } from "./dialogs.js";
import { find, make } from "./dom.js";
import { Engine } from "./engine.js";
import { Game, MAX_PLIES } from "./game.js";
import { plyAt } from "./graph.js";
import { writeKif } from "./kif.js";
import { keepForOffline } from "./offline.js";
import { OPPONENTS, nextOpponent } from "./opponents.js";
import { legalPart, readGame } from "./paste.js";
import { Review } from "./review.js";
import { isOver, newGame, turnOf } from "./saved.js";
import { START, usiOf } from "./shogi.js";
import { allowSound, click } from "./sound.js";
import { Games, loadSettings, saveSettings } from "./storage.js";
import { Tasks } from "./tasks.js";
import { View, shownPly } from "./view.js";
import { language, setLanguage } from "./words.js";

/**
 * @import { Saved } from "./saved.js"
 * @import { Choice } from "./storage.js"
 */

const manifest = new URL(find("manifest", HTMLLinkElement).href);
/** The dashboards have a page for each net, which is there to play that net. */
const isSite = manifest.pathname.endsWith("/manifest.json");
const offered = OPPONENTS.map(({ id }) => id).filter((id) => isSite || !Number(id));

const settings = loadSettings();
/** @type {import("./view.js").State} */
const state = { engine: null, mode: null, lookingAt: null, isFlipped: false, showsGraph: settings.showsGraph === true, failure: null, notice: "" };
const games = new Games(manifest, (game) => state.engine && open(game));
const view = new View(playMove, lookAt);
/** @type {Tasks} */
let tasks;

async function load() {
  const unsaved = state.mode?.saved;
  state.engine?.close();
  update({ failure: null, engine: null, mode: null });
  try {
    const engine = await Engine.load({ manifest, onProgress: (value, max) => Object.assign(find("progress", HTMLElement), { max, value }) });
    [state.engine, tasks] = [engine, new Tasks(engine)];
    const saved = unsaved ?? games.resume();
    if (saved === undefined) open(gameFor(lastChoice()));
    else await reopen(saved);
  } catch (error) {
    return update({ failure: { word: "loadFailed", error } });
  }
  // The page works without it, as it must in a private window or on a full disk.
  if (isSite) await keepForOffline(manifest, state.engine.threads).catch((error) => console.warn("The page will not work offline:", error));
}

/** @param {Partial<typeof state>} [changes] */
function update(changes) {
  view.draw(Object.assign(state, changes));
}

/** @param {Saved} saved */
function open(saved, notice = "") {
  games.open(saved);
  const isFlipped = state.isFlipped && saved.id === state.mode?.saved.id;
  Object.assign(state, { mode: isOver(saved) ? new Review(saved) : new Game(saved), lookingAt: null, isFlipped, notice });
  proceed();
}

/**
 * Opens a game from storage, or a new one if the rules do not allow what is stored.
 * @param {?Saved} saved
 */
async function reopen(saved) {
  // A task that was still running would take the new position for its own.
  tasks.start();
  const rules = saved && (await state.engine?.setPosition(usiOf(saved.start, saved.moves)).catch(() => null));
  if (saved && rules) open(saved);
  else open(gameFor(lastChoice()), "unreadable");
}

/** Sets the engine to work on what has changed. */
function proceed() {
  const { mode } = state;
  if (!mode) return;
  let plies = mode.saved.moves.length;
  const onChange = () => {
    if (mode.saved.moves.length > plies) sound();
    plies = mode.saved.moves.length;
    const isKept = games.save(mode.saved);
    update({ notice: !isKept ? "unsaved" : state.notice === "unsaved" ? "" : state.notice });
  };
  onChange();
  mode.think(tasks.start(), onChange).then(
    () => mode instanceof Game && isOver(mode.saved) && open(mode.saved),
    (error) => update({ failure: { word: "engineFailed", error } }),
  );
}

/** @param {(game: Game) => void} change */
function changeGame(change) {
  if (!(state.mode instanceof Game)) return;
  change(state.mode);
  Object.assign(state, { lookingAt: null, notice: "" });
  proceed();
}

/** @param {string} usi */
function playMove(usi) {
  sound();
  if (state.mode instanceof Game) return changeGame((game) => game.play(usi));
  state.mode?.play(usi);
  proceed();
}

function sound() {
  if (find("sounds", HTMLInputElement).checked) click();
}

/**
 * @param {number} wanted
 * @param {string[]} [variation]
 */
function lookAt(wanted, variation) {
  const { mode } = state;
  if (!mode) return;
  const ply = Math.min(Math.max(wanted, 0), mode.saved.moves.length);
  if (mode instanceof Game) return update({ lookingAt: ply < mode.saved.moves.length ? ply : null });
  mode.show(ply, variation);
  proceed();
}

/** A variation is taken back a move at a time, and goes on with the best move. @param {1 | -1} by */
function step(by) {
  const { mode } = state;
  if (!(mode instanceof Review) || mode.variation.length === 0) return lookAt(shownPly(state) + by);
  lookAt(mode.ply, by < 0 ? mode.variation.slice(0, -1) : [...mode.variation, ...(mode.analysis?.line.slice(0, 1) ?? [])]);
}

/** @returns {Choice} */
function lastChoice() {
  const choice = { side: "b", start: START, opponent: "", ...loadSettings().choice };
  return offered.includes(choice.opponent) ? choice : { ...choice, opponent: isSite ? "5" : "club" };
}

/** @param {Choice} choice */
function gameFor({ side, opponent, start }) {
  const isBlack = side === "random" ? Math.random() < 0.5 : side === "b";
  return newGame({ side: isBlack ? "b" : "w", opponent, start });
}

/** @param {?Choice} choice */
function startGame(choice) {
  if (!choice) return;
  saveSettings({ choice });
  // An engine that fails here fails in the game's first call too, where it is reported.
  state.engine?.newGame().catch(() => {});
  open(gameFor(choice));
}

/** The game that is shown stays as it is, and a copy goes on from the position on the board. */
async function playOn() {
  const { mode } = state;
  if (!mode) return;
  const { saved } = mode;
  const [ply, sfen] = [shownPly(state), mode.rules?.sfen ?? saved.start];
  const moves = mode instanceof Review ? mode.moves : saved.moves.slice(0, ply);
  const opponent = offered.find((id) => id === saved.opponent) ?? lastChoice().opponent;
  const choice = await chooseGame({ side: saved.side ?? turnOf(saved, moves.length), opponent, start: START }, offered, true);
  // With its earlier moves, a game this long would be drawn at once.
  const history = moves.length < MAX_PLIES ? { start: saved.start, moves, scores: saved.scores.slice(0, ply + 1) } : { start: sfen };
  if (choice) open({ ...gameFor(choice), ...history });
}

/** @param {string} text */
async function readPasted(text) {
  const game = readGame(text);
  const engine = tasks.start();
  return legalPart(game, (start, moves) => engine.setPosition(usiOf(start, moves))).finally(proceed);
}

function downloadKif() {
  if (!state.mode || !state.engine) return;
  const { saved } = state.mode;
  const text = writeKif(saved, players(saved, state.engine.net.id));
  const day = new Date(saved.started).toLocaleDateString("sv");
  make("a", { href: `data:application/octet-stream,${encodeURIComponent(text)}`, download: `yonabe-${day}.kifu` }).click();
}

/** @type {Record<string, (review: Review) => void>} */
const REVIEW_BUTTONS = {
  "next-mistake": (review) => lookAt(review.nextMistake ?? review.ply),
  "better": (review) => lookAt(review.ply - 1, [review.mistake(review.ply)?.better ?? []].flat()),
  "next": ({ saved }) => {
    const opponent = offered.find((id) => id === nextOpponent(saved)) ?? offered[0];
    startGame({ ...lastChoice(), opponent });
  },
};

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  "retry": load,
  "new": async () => startGame(await chooseGame(lastChoice(), offered, false)),
  "list": () => pickGame(games, state.mode?.saved.id ?? "").then((game) => game && reopen(game)),
  "paste": () => pasteGame(readPasted).then((game) => game && open(newGame(game))),
  "undo": () => changeGame((game) => game.undo()),
  "hint": () => changeGame((game) => game.askForHint()),
  "resign": async () => (await confirm("reallyResign", "resign")) && changeGame((game) => game.resign()),
  "declare": () => changeGame((game) => game.declare()),
  "back": () => step(-1),
  "forward": () => step(1),
  "return": () => lookAt(state.mode instanceof Review ? state.mode.ply : Infinity),
  "play-on": playOn,
  "flip": () => update({ isFlipped: !state.isFlipped }),
  "download": downloadKif,
  "language": () => {
    setLanguage(language() === "ja" ? "en" : "ja");
    saveSettings({ language: language() });
    update();
  },
};

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { ArrowLeft: () => step(-1), ArrowRight: () => step(1) };
/** @type {typeof KEYS} */
const LIST_KEYS = { ArrowUp: () => step(-1), ArrowDown: () => step(1), Home: () => lookAt(0), End: () => lookAt(Infinity) };

for (const id of Object.keys({ ...BUTTONS, ...REVIEW_BUTTONS })) {
  const button = find(id, HTMLButtonElement);
  const act = BUTTONS[id] ?? (() => state.mode instanceof Review && REVIEW_BUTTONS[id](state.mode));
  button.onclick = () => void (button.ariaDisabled !== "true" && act());
}
addEventListener("keydown", (event) => {
  const isIn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.closest(selector);
  const act = KEYS[event.key] ?? (isIn("#moves") && LIST_KEYS[event.key]);
  if (!act || event.defaultPrevented || event.altKey || event.metaKey || isIn("dialog")) return;
  event.preventDefault();
  act();
});
const graph = find("graph", SVGSVGElement);
graph.onpointerdown = graph.onpointermove = ({ buttons, clientX }) => {
  const ply = plyAt(graph, clientX, state.mode?.saved.moves.length ?? 0);
  if (buttons === 1 && ply !== shownPly(state)) lookAt(ply);
};
const [showsGraph, sounds] = [find("shows-graph", HTMLInputElement), find("sounds", HTMLInputElement)];
[showsGraph.checked, sounds.checked] = [state.showsGraph, !settings.isMuted];
showsGraph.onchange = () => {
  saveSettings({ showsGraph: showsGraph.checked });
  update({ showsGraph: showsGraph.checked });
};
sounds.onchange = () => saveSettings({ isMuted: !sounds.checked });
for (const gesture of ["click", "pointerup"]) addEventListener(gesture, () => sounds.checked && allowSound(), { capture: true });

find("stuck", HTMLElement).remove();
setLanguage(String(settings.language ?? navigator.language));
await load();
