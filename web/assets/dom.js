/** Making and finding elements. Text is only ever set as text. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function makeSvg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  return element;
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${type.name} #${id}`);
}

const DOUBLE_TAP_MILLISECONDS = 400;

/**
 * The second tap of a double tap lands on whatever the first has opened. Call the function that
 * this gives as `element` opens, and it takes no tap or click for a moment. Keys still work.
 * @param {HTMLElement} element
 */
export function guardAgainstDoubleTap(element) {
  let opened = -Infinity;
  const ignoreEarly = (/** @type {MouseEvent} */ event) => {
    if (event.detail === 0 || event.timeStamp > opened + DOUBLE_TAP_MILLISECONDS) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of /** @type {const} */ (["mousedown", "click"])) element.addEventListener(type, ignoreEarly, { capture: true });
  return () => void (opened = performance.now());
}
