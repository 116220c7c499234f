/** The play page's dialogs. Each gives what was chosen, or null if the visitor backed out. */

import { opponentName, result, title } from "./describe.js";
import { find, guardAgainstDoubleTap, make } from "./dom.js";
import { HANDICAPS, handicapOf } from "./handicaps.js";
import { PasteError, decode } from "./paste.js";
import { language, say } from "./words.js";

/**
 * @import { Saved } from "./saved.js"
 * @import { Choice } from "./storage.js"
 */

const guards = new Map([...document.querySelectorAll("dialog")].map((it) => [it, guardAgainstDoubleTap(it)]));

/**
 * @param {string} id
 * @returns {Promise<string>} The value of the button that closed it.
 */
function show(id) {
  const dialog = find(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  guards.get(dialog)?.();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/**
 * @param {string} question
 * @param {string} answer The word on the button that agrees.
 */
export async function confirm(question, answer) {
  find("question", HTMLElement).textContent = say(question);
  find("agree", HTMLElement).textContent = say(answer);
  return (await show("confirming")) === "yes";
}

/**
 * @param {Choice} choice What the dialog opens with.
 * @param {string[]} opponents The ids on offer.
 * @param {boolean} hasPosition Whether the game goes on from a given position, and so has no handicap to choose.
 * @returns {Promise<?Choice>}
 */
export async function chooseGame(choice, opponents, hasPosition) {
  const { elements } = find("setup-form", HTMLFormElement);
  const sides = /** @type {RadioNodeList} */ (elements.namedItem("side"));
  const [handicap, opponent] = [find("handicap", HTMLSelectElement), find("opponent", HTMLSelectElement)];
  const group = (/** @type {string} */ word, /** @type {string[]} */ ids) =>
    ids.length > 0 ? [make("optgroup", { label: say(word) }, ...ids.map((value) => make("option", { value }, opponentName(value))))] : [];
  opponent.replaceChildren(...group("levels", opponents.filter(Number)), ...group("nets", opponents.filter((id) => !Number(id))));
  handicap.replaceChildren(...HANDICAPS.map((it) => make("option", { value: it.sfen }, it[language()])));
  [sides.value, opponent.value, handicap.value] = [choice.side, choice.opponent, choice.start];
  find("handicap-row", HTMLElement).hidden = hasPosition;
  find("setup-title", HTMLElement).textContent = say(hasPosition ? "playOn" : "newGame");
  const nameSides = () => {
    const words = hasPosition ? ["black", "white"] : handicapOf(handicap.value) ? ["receive", "give"] : ["b", "w"];
    ["side-b", "side-w"].forEach((id, index) => (find(id, HTMLElement).textContent = say(words[index])));
  };
  handicap.onchange = () => {
    // Whoever picks a handicap nearly always means to receive it.
    if (handicapOf(handicap.value)) sides.value = "b";
    nameSides();
  };
  nameSides();
  return (await show("setup")) === "yes" ? { side: sides.value, opponent: opponent.value, start: handicap.value } : null;
}

/**
 * @param {import("./storage.js").Games} games
 * @param {string} openId The game on the board, which cannot be deleted from under it.
 */
export async function pickGame(games, openId) {
  const row = (/** @type {Saved} */ game) => {
    const day = new Date(game.started).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
    const facts = [day, title(game), say("plies", game.moves.length)].join(" · ");
    const open = make("button", { value: game.id, className: "game", ariaCurrent: String(game.id === openId) }, result(game), make("small", {}, facts));
    const remove = make("button", { type: "button", className: "quiet", hidden: game.id === openId }, say("remove"));
    const item = make("li", {}, open, remove);
    remove.onclick = async () => {
      if (!(await confirm("reallyRemove", "remove"))) return;
      games.remove(game);
      item.remove();
      find("close-games", HTMLElement).focus();
    };
    return item;
  };
  const rows = games.list().map(row);
  find("game-list", HTMLElement).replaceChildren(...(rows.length > 0 ? rows : [make("li", {}, say("noGames"))]));
  const id = await show("games");
  return games.list().find((game) => game.id === id) ?? null;
}

/**
 * It stays open, and says why, until it has a text that `read` accepts.
 * @template T
 * @param {(text: string) => Promise<T>} read
 * @returns {Promise<?T>}
 */
export async function pasteGame(read) {
  const [text, file, problem] = [find("text", HTMLTextAreaElement), find("file", HTMLInputElement), find("problem", HTMLElement)];
  /** @type {?T} */
  let game = null;
  const open = async () => {
    try {
      game = await read(text.value);
      find("pasting", HTMLDialogElement).close("yes");
    } catch (error) {
      problem.textContent = error instanceof PasteError ? say(error.word, error.detail) : say("unexpected", error);
    }
  };
  text.value = file.value = problem.textContent = "";
  find("open", HTMLButtonElement).onclick = open;
  file.onchange = async () => {
    if (!file.files?.[0]) return;
    text.value = decode(await file.files[0].arrayBuffer());
    await open();
  };
  return (await show("pasting")) === "yes" ? game : null;
}
