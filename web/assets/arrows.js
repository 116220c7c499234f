/** Moves drawn over a board. One unit is one square. */

import { makeSvg } from "./dom.js";
import { KINDS } from "./notation.js";
import { RANKS, isHand, parseMove } from "./shogi.js";

/** @typedef {import("./yonabe.js").Arrow} Arrow A `move` in USI, and any `kind`: "best", "played" or "other". */

/** A square's height over its width, as in board.css. */
const HEIGHT = 1.07;

/**
 * @param {SVGElement} svg It lies exactly over the squares.
 * @param {Arrow[]} arrows
 * @param {import("./shogi.js").Side} bottom
 */
export function drawArrows(svg, arrows, bottom) {
  const centre = (/** @type {string} */ square) => {
    const [x, y] = [9.5 - Number(square[0]), RANKS.indexOf(square[1]) + 0.5];
    return bottom === "b" ? [x, HEIGHT * y] : [9 - x, HEIGHT * (9 - y)];
  };
  const draw = (/** @type {Arrow} */ { move, kind = "best" }) => {
    const { from, to, promotes } = parseMove(move);
    const [x, y] = centre(to);
    const group = makeSvg("g", { class: kind, "data-move": move });
    if (isHand(from)) group.append(...disc(x, y, 0.36, KINDS[from[0]][0]));
    else group.append(shaft(centre(from), [x, y]));
    if (promotes) group.append(...disc(x + 0.28, y - 0.3, 0.2, "成"));
    return group;
  };
  svg.setAttribute("viewBox", `0 0 9 ${9 * HEIGHT}`);
  svg.replaceChildren(...arrows.map(draw));
}

/** @type {(from: number[], to: number[]) => SVGElement} */
function shaft([x, y], [toX, toY]) {
  const tip = Math.hypot(toX - x, toY - y) - 0.1;
  const neck = tip - 0.42;
  const degrees = (180 * Math.atan2(toY - y, toX - x)) / Math.PI;
  const d = `M.2 -.08H${neck}V-.26L${tip} 0L${neck} .26V.08H.2z`;
  return makeSvg("path", { d, transform: `translate(${x} ${y}) rotate(${degrees})` });
}

/** @type {(x: number, y: number, radius: number, letter: string) => SVGElement[]} */
function disc(x, y, radius, letter) {
  // Browsers round a font's size before they scale it, so the letter is drawn large and shrunk.
  const text = makeSvg("text", { lang: "ja", transform: `translate(${x} ${y}) scale(${radius / 12})` });
  text.textContent = letter;
  return [makeSvg("circle", { cx: x, cy: y, r: radius }), text];
}
