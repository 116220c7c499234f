/** How a piece and a side are drawn. `board.css` has their looks. */

import { make } from "./dom.js";
import { KINDS, MARKS } from "./notation.js";

/** @import { Piece, Side } from "./shogi.js" */

/**
 * @param {Piece} piece
 * @param {{bottom: Side, language: string}} view
 */
export function drawPiece({ side, kind }, { bottom, language }) {
  const face = kind === "K" && side === "w" ? "王" : KINDS[kind][0];
  const piece = make("span", { className: "piece", ariaHidden: "true" }, make("span", { lang: "ja" }, face));
  if (language === "en") piece.append(make("small", {}, kind));
  piece.dataset.kind = kind;
  piece.classList.toggle("far", side !== bottom);
  return piece;
}

/**
 * ☗ or ☖. As plain text they take the text's colour, and so pass for each other on a dark page.
 * @param {Side} side
 */
export const sideMark = (side) => make("span", { className: `side-mark ${side}` }, MARKS[side]);
