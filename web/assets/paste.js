/** Reading the game that a visitor pastes or opens: KIF, SFEN, or the text of USI's `position`. */

import { HANDICAPS, RARE_HANDICAPS } from "./handicaps.js";
import { KINDS, NUMERALS } from "./notation.js";
import { RANKS, other, parseSfen, parseUsi } from "./shogi.js";

/**
 * @import { Ending } from "./saved.js"
 * @import { Side } from "./shogi.js"
 * @typedef {{start: string, moves: string[], ending: ?Ending, names: Partial<Record<Side, string>>}} Pasted
 */

/** Its `word` is in `words.js`, and has a place for `detail`. */
export class PasteError extends Error {
  /**
   * @param {string} word
   * @param {string} [detail]
   */
  constructor(word, detail = "") {
    super(`${word} ${detail}`);
    this.word = word;
    this.detail = detail.slice(0, 60);
  }
}

/** Each way to write a piece, and its kind. @type {Record<string, string>} */
const KIND_OF = {
  ...Object.fromEntries(Object.entries(KINDS).flatMap(([kind, [face, name]]) => [[face, kind], [name, kind]])),
  王: "K",
  竜: "+R",
};
const PIECE = Object.keys(KIND_OF).join("|");
const MOVE = new RegExp(`^(?:([1-9])([1-9${NUMERALS}])同?|同)\\s*(${PIECE})[左右直上引寄行入]*(不成|成|生|打)?\\s*(?:\\(([1-9])([1-9])\\))?`);

/** Each word that ends a game, with its reason and whether the side to move has won. */
const ENDINGS = /** @type {const} */ ([
  [/^投了/, "resignation", false],
  [/^詰/, "mate", false],
  [/^(切れ負け|時間切れ|Time-up)/, "time", false],
  [/^(入玉勝ち|宣言勝ち|入玉宣言|勝ち宣言)/, "declaration", true],
  [/^反則勝ち/, "foul", true],
  [/^反則負け/, "foul", false],
  [/^千日手/, "repetition", null],
  [/^(持将棋|引き分け)/, "impasse", null],
  [/^最大手数/, "moveLimit", null],
  [/^(中断|封じ手|不詰|不戦勝|不戦敗|エラー|トライ)/, null, null],
]);

/**
 * KIF is in Shift_JIS, unless it is in UTF-8.
 * @param {ArrayBuffer | Uint8Array} bytes
 */
export function decode(bytes) {
  const text = new TextDecoder().decode(bytes);
  return text.includes("\ufffd") ? new TextDecoder("shift_jis").decode(bytes) : text;
}

/**
 * Whether the moves are legal is for the engine to say.
 * @param {string} text
 * @returns {Pasted}
 */
export function readGame(text) {
  // This makes full-width digits, spaces and colons plain.
  const lines = text.normalize("NFKC").split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean);
  if (lines.some((line) => /^[+-]\d{4}[A-Z]{2}/.test(line))) throw new PasteError("pasteForeign", "CSA");
  if (lines.some((line) => /^[▲△☗☖]/.test(line))) throw new PasteError("pasteForeign", "KI2");
  if (lines.some((line) => /^(手合割|手数--|\|.*・|\d+\s+[▲△]?\d[一-龠])/.test(line))) return readKif(lines);
  try {
    return { ...parseUsi(lines.join(" ").replace(/ resign$/, "")), ending: null, names: {} };
  } catch {
    throw new PasteError("pasteUnknown");
  }
}

/** @param {string[]} lines */
function readKif(lines) {
  const variation = lines.findIndex((line) => line.startsWith("変化"));
  const main = variation < 0 ? lines : lines.slice(0, variation);
  /** @type {Pasted} */
  const game = { start: readStart(main), moves: [], ending: null, names: { b: header(main, "[先下]手"), w: header(main, "[後上]手") } };
  let [turn, next] = [parseSfen(game.start).turn, NaN];
  // A diagram's row of file numbers would pass for move 9.
  for (const line of main.filter((line) => !/^9\s+8\s+7/.test(line))) {
    const [, number, entry] = line.match(/^(\d+)\s+[▲△☗☖]?(.+)/) ?? [];
    if (MOVE.test(line) || Number(number) - next) throw new PasteError("pasteLine", line);
    if (!entry) continue;
    const [, reason, moverWon] = ENDINGS.find(([word]) => word.test(entry)) ?? [];
    if (reason) game.ending = { reason, winner: moverWon === null ? null : moverWon ? turn : other(turn) };
    if (reason !== undefined) break;
    game.moves.push(readMove(entry, game.moves.at(-1)) ?? fail(line));
    [turn, next] = [other(turn), Number(number) + 1];
  }
  return game;
}

/** @type {(line: string) => never} */
function fail(line) {
  throw new PasteError("pasteLine", line);
}

/** @type {(lines: string[], key: string) => string | undefined} */
const header = (lines, key) => lines.map((line) => line.match(`^${key}\\s*:\\s*(.+)`)?.[1]).find(Boolean);

/**
 * @param {string} entry
 * @param {string} [previous]
 */
function readMove(entry, previous) {
  const [, file, rank, piece, manner, fromFile, fromRank] = entry.match(MOVE) ?? [];
  const to = file ? file + RANKS[(Number(rank) || NUMERALS.indexOf(rank) + 1) - 1] : previous?.slice(2, 4);
  if (!piece || !to) return null;
  if (fromFile) return fromFile + RANKS[Number(fromRank) - 1] + to + (manner === "成" ? "+" : "");
  return /^[PLNSGBR]$/.test(KIND_OF[piece]) && manner !== "成" ? `${KIND_OF[piece]}*${to}` : null;
}

/** A diagram wins over the handicap's name. @param {string[]} lines */
function readStart(lines) {
  const ranks = lines.filter((line) => line.startsWith("|"));
  if (ranks.length === 0) {
    const name = header(lines, "手合割") ?? "平手";
    const known = [...HANDICAPS, ...RARE_HANDICAPS].find(({ ja }) => ja === name || ja === `${name}ち`);
    return known?.sfen ?? fail(`手合割：${name}`);
  }
  const readRank = (/** @type {string} */ line) => {
    const cells = [...line.matchAll(new RegExp(`(v?)(・|${PIECE})`, "gi"))];
    if (cells.length !== 9 || ranks.length !== 9) fail(line);
    const letters = cells.map(([, isWhite, name]) => (name === "・" ? "1" : isWhite ? KIND_OF[name].toLowerCase() : KIND_OF[name]));
    return letters.join("").replace(/1+/g, (run) => String(run.length));
  };
  const readHand = (/** @type {string} */ side) => {
    const words = (header(lines, `${side}手の持駒`) ?? "").matchAll(new RegExp(`(${PIECE})(\\d*)(十?)([${NUMERALS}]?)`, "g"));
    const count = (/** @type {string[]} */ [digits, ten, units]) =>
      Number(digits) || (ten ? 10 : 0) + (units ? NUMERALS.indexOf(units) + 1 : 0) || "";
    return [...words].map(([, name, ...number]) => count(number) + KIND_OF[name]).join("");
  };
  const turn = lines.some((line) => /^[後上]手番/.test(line)) ? "w" : "b";
  return `${ranks.map(readRank).join("/")} ${turn} ${readHand("[先下]") + readHand("[後上]").toLowerCase() || "-"} 1`;
}

/**
 * The game as far as the rules allow it. Only a last move that lost the game as a foul is left out.
 * @param {Pasted} game
 * @param {(start: string, moves: string[]) => Promise<unknown>} tryOut Rejects what is illegal.
 * @returns {Promise<Pasted>}
 */
export async function legalPart(game, tryOut) {
  const { start, moves, ending } = game;
  const allows = (/** @type {number} */ plies) => tryOut(start, moves.slice(0, plies)).then(() => true, () => false);
  if (await allows(moves.length)) return game;
  if (!(await allows(0))) throw new PasteError("pasteImpossible");
  let legal = 0;
  while (await allows(legal + 1)) legal += 1;
  if (legal + 1 === moves.length && ending?.reason === "foul") return { ...game, moves: moves.slice(0, legal) };
  throw new PasteError("pasteIllegal", `${legal + 1} (${moves[legal]})`);
}
