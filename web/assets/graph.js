/** A game's evaluations, drawn as Black's chances. */

import { makeSvg } from "./dom.js";

/** What a mate counts as, in centipawns. */
export const MATE = 30000;
/** A shorter game does not fill the graph's width. */
const FEWEST_PLIES = 40;

/** @type {(line: {cp: ?number, mate: ?number}, mover: import("./shogi.js").Side) => number} */
export const blackScore = ({ cp, mate }, mover) => (cp ?? ((mate ?? 0) > 0 ? MATE : -MATE)) * (mover === "b" ? 1 : -1);

/** From 0 to 1. @type {(score: number) => number} */
export const chances = (score) => (1 + Math.tanh(score / 1333)) / 2;

/** @type {(score: number) => string} */
export const showScore = (score) =>
  (score < 0 ? "−" : "+") + (Math.abs(score) >= MATE ? "∞" : Math.abs(score));

/**
 * @param {SVGSVGElement} svg
 * @param {(number | null | undefined)[]} scores For Black, by ply, where they are known.
 * @param {number} shown The ply to mark.
 * @param {(string | undefined)[]} [dots] By ply, the class of any dot on the line.
 */
export function drawGraph(svg, scores, shown, dots = []) {
  const x = (/** @type {number} */ ply) => (300 * ply) / Math.max(scores.length - 1, FEWEST_PLIES);
  const y = (/** @type {number} */ score) => 98 - 96 * chances(score);
  const known = scores.flatMap((score, ply) => (typeof score === "number" ? [[x(ply), y(score)]] : []));
  const points = [[0, 50], ...known].join(" ");
  svg.setAttribute("viewBox", "0 0 300 100");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.replaceChildren(
    makeSvg("polygon", { class: "area", points: `${points} ${known.at(-1)?.[0] ?? 0},50` }),
    makeSvg("line", { class: "level", x1: 0, x2: 300, y1: 50, y2: 50 }),
    makeSvg("line", { class: "shown", x1: x(shown), x2: x(shown), y1: 0, y2: 100 }),
    makeSvg("polyline", { class: "line", points }),
    // A circle would be stretched with the graph, where a line's round cap is not.
    ...dots.flatMap((dot, ply) => (dot ? makeSvg("path", { class: `dot ${dot}`, d: `M${x(ply)} ${y(scores[ply] ?? 0)}h.01` }) : [])),
  );
}

/**
 * The ply that a pointer is over.
 * @param {SVGSVGElement} svg
 * @param {number} clientX
 * @param {number} plies How many moves the game has.
 */
export function plyAt(svg, clientX, plies) {
  const { left, width } = svg.getBoundingClientRect();
  return Math.min(Math.max(Math.round(((clientX - left) / width) * Math.max(plies, FEWEST_PLIES)), 0), plies);
}
