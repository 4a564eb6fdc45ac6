// What every section is made of. Users' text only ever becomes text nodes and the values of attributes.
import {number} from './format.js';
import {change, follow, setting} from './settings.js';

const MOST_AT_ONCE = 200;
// From the parser, so that a search of the page finds no web address.
const SVG_NAMESPACE = new DOMParser().parseFromString('<svg/>', 'text/html').body.firstChild.namespaceURI;

const present = (children) => children.flat(Infinity).filter((child) => child || child === '');

// `kind` is a tag, with any classes after dots. A child that is false, 0 or missing is left out.
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(' ');
  for (const child of present(children)) node.append(child);
  return node;
}

export function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...present(children));
  return node;
}

export const having = (node, properties) => Object.assign(node, properties);

export function styled(node, style) {
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  return node;
}

// `key` tells it from all other controls, so that it gets the focus back after a redraw.
export function keyed(node, key) {
  node.dataset.key = key;
  return node;
}

export const button = (kind, key, content, onclick) => keyed(having(element(kind, content), {onclick}), key);
export const hint = (...children) => element('p.soft', children);
export const card = (title, ...children) => element('div.card', title && element('h3', title), children);
export const breakable = (path) => path.split(/(?<=::)/).flatMap((part) => [part, element('wbr')]);
export const fraction = (share) => `${100 * share}%`;
export const bar = (kind, left, width) => styled(element(kind), {left: fraction(left), width: fraction(width)});
export const colourOf = (rank) => `var(--colour${rank % 8})`;
export const swatch = (colour) => styled(element('span.swatch'), {background: colour});

// Parts are [share, colour, title].
export const stackedBar = (parts) => element('div.stack', parts.filter(([share]) => share > 0).map(([share, colour, title]) =>
  having(styled(element('div'), {width: fraction(share), background: colour}), {title})));

// Is built again when a setting that `build` read changes.
export function live(build) {
  const node = element('div.live');
  return follow(node, () => node.replaceChildren(...present([build()])));
}

// A heading that starts with # is for a column of numbers.
export function table(headings, rows) {
  const cell = (tag, column, content) => element(headings[column].startsWith('#') ? `${tag}.number` : tag, content);
  return element('div.scrolls', element('table',
    element('thead', element('tr', headings.map((text, column) => cell('th', column, text.replace(/^#/, ''))))),
    element('tbody', rows.map((row) => element('tr', row.map((content, column) => cell('td', column, content)))))));
}

// Draws the first few items, with a button for the rest. `name` tells the list from all others.
export const paged = (name, items, first, draw, most = Infinity) => live(() => {
  const key = `more.${name}`;
  const count = Math.min(Math.max(Number(setting(key)) || 0, first), items.length, most);
  const rest = items.length - count;
  const next = Math.min(rest, MOST_AT_ONCE, most - count);
  const label = next < rest ? `Show ${number(next)} of ${number(rest)} more` : `Show ${number(rest)} more`;
  return [draw(items.slice(0, count)), items.length > first && element('p.more',
    next > 0 && button('button.link', key, label, () => change({[key]: count + next})),
    rest > 0 && !next && element('span.soft', `${number(rest)} more are not shown; the filter reaches them.`),
    count > first && button('button.link', next ? `fewer.${name}` : key, 'Show fewer', () => {
      change({[key]: undefined});
      document.querySelector(`[data-key="${CSS.escape(key)}"]`).focus();
    }))];
});

export const pagedTable = (name, items, first, headings, cellsOf) =>
  paged(name, items, first, (shown) => table(headings, shown.map(cellsOf)));

// Buttons that choose the setting `key`. Options are [value, content].
export function chooser(kind, key, options, chosen) {
  const buttons = options.map(([value, content]) => button('button', `${key}.${value}`, content, () => change({[key]: value})));
  return follow(element(kind, buttons), () => {
    const choice = chosen();
    buttons.forEach((node, place) => node.setAttribute('aria-pressed', options[place][0] === choice));
  });
}

export function command(text) {
  const code = element('code', text);
  const copy = having(element('button.plain', 'Copy'), {ariaLive: 'polite'});
  copy.onblur = () => { copy.textContent = 'Copy'; };
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = 'Copied';
    } catch {
      // A page that is served without TLS has no navigator.clipboard.
      getSelection().selectAllChildren(code);
      copy.textContent = document.execCommand('copy') ? 'Copied' : 'Selected';
    }
  };
  return element('div.command', code, copy);
}
