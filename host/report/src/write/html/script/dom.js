// Makes elements. Text only ever becomes a text node, so no name can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @typedef {{ left: number, right: number, top: number, bottom: number }} Box */

/** As the data of a path, and at least a pixel each way. @param {Box} box */
export function outline({ left, right, top, bottom }) {
  const [x, y] = [Math.round(left), Math.round(top)];
  const [width, height] = [Math.round(right) - x || 1, Math.round(bottom) - y || 1];
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

/** @param {HTMLElement} element @param {Box} box */
export function cover(element, { left, right, top, bottom }) {
  element.hidden = false;
  element.style.cssText = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
}

/** As a style. @param {number} colour */
export const coloured = (colour) => `--colour:var(--c${colour})`;

/** @param {number} colour */
export const swatch = (colour) => html("i", { class: "swatch", style: coloured(colour) });
