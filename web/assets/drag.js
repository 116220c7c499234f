/** Carrying a piece with a finger or a mouse. A press that hardly moves is left to be a click. */

const SLOP_PIXELS = 8;

/**
 * @typedef {object} Handlers Each place is a `data-place` within the root.
 * @property {(place: string) => ?HTMLElement} lift Gives the piece to carry, or null if it cannot move.
 * @property {(place: string) => void} drop With "" if the piece was let go off the board.
 */

/**
 * @param {HTMLElement} root
 * @param {Handlers} handlers
 */
export function enableDragging(root, { lift, drop }) {
  /** @type {?{from: string, start: PointerEvent, piece: ?HTMLElement}} */
  let press = null;
  let wasDragged = false;

  const placeUnder = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const under = /** @type {Document | ShadowRoot} */ (root.getRootNode()).elementFromPoint(clientX, clientY);
    return (root.contains(under) && under?.closest("[data-place]")?.getAttribute("data-place")) || "";
  };

  root.addEventListener("pointerdown", (start) => {
    if (!start.isPrimary || start.button !== 0) return;
    wasDragged = false;
    press = { from: placeUnder(start), start, piece: null };
  });

  root.addEventListener("pointermove", (event) => {
    if (!press?.from || !event.isPrimary || event.buttons === 0) return;
    if (!press.piece) {
      if (Math.hypot(event.clientX - press.start.clientX, event.clientY - press.start.clientY) < SLOP_PIXELS) return;
      press.piece = lift(press.from);
      if (!press.piece) return;
      press.piece.classList.add("carried");
      root.append(press.piece);
      root.setPointerCapture(event.pointerId);
    }
    const { left, top } = root.getBoundingClientRect();
    Object.assign(press.piece.style, { left: `${event.clientX - left}px`, top: `${event.clientY - top}px` });
  });

  const release = (/** @type {PointerEvent} */ event) => {
    if (!event.isPrimary) return;
    const { from, piece } = press ?? {};
    press = null;
    if (!piece) return;
    piece.remove();
    wasDragged = true;
    const to = event.type === "pointerup" ? placeUnder(event) : "";
    // A piece that is put back where it stood stays picked, as after a tap.
    if (to !== from) drop(to);
  };
  root.addEventListener("pointerup", release);
  root.addEventListener("pointercancel", release);
  root.addEventListener("click", (event) => wasDragged && event.detail > 0 && event.stopPropagation(), { capture: true });
}
