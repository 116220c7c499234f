/** The handicaps. White gives them, and moves first. */

import { START } from "./shogi.js";

/** @type {(ranks: string) => string} */
const without = (ranks) => `${ranks}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1`;

/** From the least. `ja` is also the name in KIF. */
export const HANDICAPS = [
  { ja: "平手", en: "None", sfen: START },
  { ja: "香落ち", en: "Lance", sfen: without("lnsgkgsn1/1r5b1") },
  { ja: "右香落ち", en: "Right lance", sfen: without("1nsgkgsnl/1r5b1") },
  { ja: "角落ち", en: "Bishop", sfen: without("lnsgkgsnl/1r7") },
  { ja: "飛車落ち", en: "Rook", sfen: without("lnsgkgsnl/7b1") },
  { ja: "飛香落ち", en: "Rook and lance", sfen: without("lnsgkgsn1/7b1") },
  { ja: "二枚落ち", en: "Two pieces", sfen: without("lnsgkgsnl/9") },
  { ja: "四枚落ち", en: "Four pieces", sfen: without("1nsgkgsn1/9") },
  { ja: "六枚落ち", en: "Six pieces", sfen: without("2sgkgs2/9") },
  { ja: "八枚落ち", en: "Eight pieces", sfen: without("3gkg3/9") },
  { ja: "十枚落ち", en: "Ten pieces", sfen: without("4k4/9") },
];

/** These are read, but neither offered nor written, since not every program knows their names. */
export const RARE_HANDICAPS = [
  { ja: "三枚落ち", sfen: without("lnsgkgsn1/9") },
  { ja: "五枚落ち", sfen: without("2sgkgsn1/9") },
  { ja: "左五枚落ち", sfen: without("1nsgkgs2/9") },
  { ja: "左七枚落ち", sfen: without("2sgkg3/9") },
  { ja: "右七枚落ち", sfen: without("3gkgs2/9") },
];

/** The handicap of a game that starts from `sfen`, if it has one. @param {string} sfen */
export const handicapOf = (sfen) => HANDICAPS.slice(1).find((it) => it.sfen === sfen);
