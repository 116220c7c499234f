/** Whom a visitor can play: the ten levels, which never change, and the live net. */

/**
 * @typedef {object} Opponent
 * @property {string} id As it is saved.
 * @property {import("./yonabe.js").Limits} limits
 * @property {boolean} [ponders]
 */

/** From the weakest. @type {Opponent[]} */
export const OPPONENTS = [
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((level) => ({ id: String(level), limits: { level, book: true } })),
  { id: "glance", limits: { nodes: 400, book: true } },
  { id: "club", limits: { nodes: 4000, book: true } },
  { id: "expert", limits: { nodes: 50000, book: true }, ponders: true },
  { id: "full", limits: { movetime: 3000, book: true }, ponders: true },
];

/** @param {unknown} id */
export const opponentOf = (id) => OPPONENTS.find((opponent) => opponent.id === id);

/**
 * Whom to play after a game: one step up after a win, and one down after a loss.
 * @param {{opponent: ?string, side: ?string, ending: ?{winner: ?string}}} game
 */
export function nextOpponent({ opponent, side, ending }) {
  const index = OPPONENTS.findIndex(({ id }) => id === opponent);
  const step = !ending?.winner ? 0 : ending.winner === side ? 1 : -1;
  return (OPPONENTS[index + step] ?? OPPONENTS[index]).id;
}
