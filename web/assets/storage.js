/**
 * The visitor's settings and games, in the browser's storage.
 *
 * Each game has a key of its own, so that tabs with different games never meet. Of two tabs with
 * the same game, one follows the other; if both have moved, the later one's becomes a copy.
 */

import { awaitsEngine, isBlank, newId, parseSaved } from "./saved.js";

/**
 * @import { Saved } from "./saved.js"
 * @typedef {{side: string, opponent: string, start: string}} Choice What the last new game was set to.
 * @typedef {{language?: string, showsGraph?: boolean, isMuted?: boolean, choice?: Choice}} Settings
 */

/** Several sites can share an origin, as on GitHub Pages. Version 1 kept its one game here too. */
const SETTINGS = `yonabe ${new URL(".", location.href).pathname}`;

/** @type {(key: string, area?: () => Storage) => any} */
function read(key, area = () => localStorage) {
  try {
    return JSON.parse(area().getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Says whether it worked: storage can be full, or forbidden. @type {(key: string, value: unknown, area?: () => Storage) => boolean} */
function write(key, value, area = () => localStorage) {
  try {
    area().setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @returns {Settings} */
export const loadSettings = () => ({ ...read(SETTINGS) });

/** @param {Settings} changes */
export const saveSettings = (changes) => write(SETTINGS, { ...read(SETTINGS), ...changes });

/** Scores are left out, since any tab can work them out again. @type {(game: Saved) => string} */
const summary = ({ moves, ending }) => `${moves} ${ending?.reason}`;

export class Games {
  #prefix;
  /** The open game, as this tab last read or wrote it. */
  #seen = { id: "", summary: "" };

  /**
   * @param {URL} manifest Each play page has its own, and so its own games.
   * @param {(game: Saved) => void} onMovedElsewhere Another tab has gone on with the open game.
   */
  constructor(manifest, onMovedElsewhere) {
    this.#prefix = `yonabe ${manifest.pathname} `;
    addEventListener("storage", ({ key }) => {
      const game = key === this.#key(this.#seen.id) && this.#read(this.#seen.id);
      // While the engine thinks there, it must not think here too.
      if (game && summary(game) !== this.#seen.summary && !awaitsEngine(game)) onMovedElsewhere(game);
    });
  }

  /** @param {string} id */
  #key(id) {
    return `${this.#prefix}game ${id}`;
  }

  /** @param {string} id */
  #read(id) {
    return parseSaved(read(this.#key(id)));
  }

  /**
   * The game to go on with: this tab's, or else the one that was opened last. It is undefined if
   * there is none, and null if it cannot be read.
   */
  resume() {
    const { game: first, ...settings } = read(SETTINGS) ?? {};
    if (first !== undefined) {
      const game = parseSaved(first);
      // What cannot be read is kept all the same.
      if (write(this.#key(game?.id ?? newId()), game ?? first)) write(SETTINGS, settings);
      return game;
    }
    const ids = [read(`${this.#prefix}open`, () => sessionStorage), read(`${this.#prefix}open`)];
    const id = ids.find((id) => id && read(this.#key(id)) !== null);
    return id ? this.#read(id) : undefined;
  }

  /** The newest first. */
  list() {
    // Where storage is forbidden, even listing its keys throws.
    const keys = read(`${this.#prefix}open`) ? Object.keys(localStorage) : [];
    const games = keys.flatMap((key) => (key.startsWith(this.#key("")) && parseSaved(read(key))) || []);
    return games.filter((game) => !isBlank(game)).sort((a, b) => b.started - a.started);
  }

  /** Makes it this tab's game. @param {Saved} game */
  open(game) {
    const left = this.#seen.id !== game.id && this.#read(this.#seen.id);
    if (left && isBlank(left)) this.remove(left);
    this.#note(game);
  }

  /**
   * Keeps the open game, and says whether that worked. It may give it a new id.
   * @param {Saved} game
   */
  save(game) {
    const stored = this.#read(game.id);
    if (stored && ![this.#seen.summary, summary(game)].includes(summary(stored))) {
      if (summary(game) === this.#seen.summary) return true;
      game.id = newId();
    }
    const isKept = write(this.#key(game.id), game);
    if (isKept) this.#note(game);
    return isKept;
  }

  /** @param {Saved} game */
  remove({ id }) {
    localStorage.removeItem(this.#key(id));
  }

  /** @param {Saved} game */
  #note(game) {
    this.#seen = { id: game.id, summary: summary(game) };
    write(`${this.#prefix}open`, game.id);
    write(`${this.#prefix}open`, game.id, () => sessionStorage);
  }
}
