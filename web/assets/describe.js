/** A game's players and result, in the page's language. */

import { handicapOf } from "./handicaps.js";
import { language, say } from "./words.js";

/** @import { Saved } from "./saved.js" */

/** @param {string} id */
export const opponentName = (id) => (Number(id) ? say("level", id) : say(id));

/** Who plays, and at what handicap. @param {Saved} game */
export function title({ opponent, names, start }) {
  const players = opponent ? opponentName(opponent) : [names?.b, names?.w].filter(Boolean).join(" – ") || say("pasted");
  return [players, handicapOf(start)?.[language()]].filter(Boolean).join(" · ");
}

/** @param {Saved} game */
export function result({ ending, side, start }) {
  if (!ending) return say("unfinished");
  const { winner, reason } = ending;
  const colours = language() === "ja" && handicapOf(start) ? { b: "receive", w: "give" } : { b: "black", w: "white" };
  const outcome = !winner ? say("drawn") : side ? say(winner === side ? "won" : "lost") : say("wins", say(colours[winner]));
  return say("result", outcome, say(reason));
}

/**
 * The names for a record.
 * @param {Saved} game
 * @param {string} liveNet The net to name if the engine has not moved.
 */
export function players({ side, opponent, names, net }, liveNet) {
  if (!opponent) return { b: names?.b ?? "", w: names?.w ?? "" };
  const engine = `yonabe${Number(opponent) ? "" : ` ${(net ?? liveNet).slice(0, 12)}`} (${opponentName(opponent)})`;
  return side === "b" ? { b: say("you"), w: engine } : { b: engine, w: say("you") };
}
