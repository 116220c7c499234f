/** A game's evaluations, drawn as Black's chances. */

import { makeSvg } from "./dom.js";

/** What a mate counts as, in centipawns. */
export const MATE = 30000;

/** @type {(score: number) => string} */
export const showScore = (score) =>
  (score < 0 ? "−" : "+") + (Math.abs(score) >= MATE ? "∞" : Math.abs(score));

/**
 * @param {SVGSVGElement} svg
 * @param {(number | null | undefined)[]} scores For Black, by ply, where they are known.
 * @param {number} shown The ply to mark.
 */
export function drawGraph(svg, scores, shown) {
  const x = (/** @type {number} */ ply) => (300 * ply) / Math.max(scores.length - 1, 40);
  const y = (/** @type {number} */ score) => 50 - 48 * Math.tanh(score / 1333);
  const known = scores.flatMap((score, ply) => (typeof score === "number" ? [[x(ply), y(score)]] : []));
  const points = [[0, 50], ...known].join(" ");
  svg.setAttribute("viewBox", "0 0 300 100");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.replaceChildren(
    makeSvg("polygon", { class: "area", points: `${points} ${known.at(-1)?.[0] ?? 0},50` }),
    makeSvg("line", { class: "level", x1: 0, x2: 300, y1: 50, y2: 50 }),
    makeSvg("line", { class: "shown", x1: x(shown), x2: x(shown), y1: 0, y2: 100 }),
    makeSvg("polyline", { class: "line", points }),
  );
}
