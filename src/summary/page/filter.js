// The box that filters by path.
import {branches, overSubtrees} from './branches.js';
import {summary} from './data.js';
import {element, having, hint} from './elements.js';
import {counted} from './format.js';
import {change, follow, setting} from './settings.js';

let latestFilter;

function compileFilter(text) {
  let pattern;
  try {
    pattern = new RegExp(text, 'i');
  } catch {
    // It may still be part of a path, as `bank[` is.
  }
  const matches = text ? (path) => path.includes(text) || Boolean(pattern?.test(path)) : () => true;
  const own = Uint8Array.from(branches, (branch) => matches(branch.path) && Boolean(branch.parent ?? branch.row));
  const inside = overSubtrees((branch) => own[branch.place]);
  return {
    text, matches, isPattern: Boolean(pattern), count: inside[0],
    has: (branch) => own[branch.place] > 0,
    keeps: (branch) => inside[branch.place] > 0, // it matches, or leads to one that does
  };
}

export function currentFilter() {
  const text = setting('filter') ?? '';
  if (latestFilter?.text !== text) latestFilter = compileFilter(text);
  return latestFilter;
}

// Draws the rows that match, or says that no `noun` does.
export function filtered(rows, noun, draw, pathsOf = (row) => [row.path]) {
  const {text, matches} = currentFilter();
  const kept = text ? rows.filter((row) => pathsOf(row).some(matches)) : rows;
  return kept.length ? draw(kept) : hint(`No ${noun} matches the filter.`);
}

function describeFilter({text, matches, isPattern, count}) {
  if (!text) return '';
  const paths = count + [...summary.lanes, ...summary.monitors].filter((row) => matches(row.path)).length;
  const verdict = paths ? `${counted(paths, 'path matches', 'paths match')}.` : 'No path matches.';
  return isPattern ? verdict : `Not a valid pattern, so taken as plain text. ${verdict}`;
}

// Sections grow and shrink, but the one that is being read stays where it is on the screen.
function keepingPlace(action) {
  const main = document.querySelector('main');
  const top = document.querySelector('nav').offsetHeight + 16;
  const section = [...main.querySelectorAll('section')].find((node) => node.getBoundingClientRect().bottom > top) ?? main;
  const before = section.getBoundingClientRect().top;
  main.style.minHeight = `${main.offsetHeight}px`;
  action();
  const wanted = scrollY + section.getBoundingClientRect().top - before;
  main.style.minHeight = `${wanted + innerHeight}px`;
  scrollTo(scrollX, wanted);
}

export function filterBox() {
  const input = having(element('input'), {
    id: 'filter', type: 'search', placeholder: 'Filter paths', ariaLabel: 'Filter paths, by text or pattern',
    autocomplete: 'off', spellcheck: false,
    oninput: () => keepingPlace(() => change({filter: input.value || undefined, open: undefined, closed: undefined})),
  });
  const status = having(element('output'), {id: 'matches'});
  return follow(element('div.filter', input, status), () => {
    const filter = currentFilter();
    if (input.value !== filter.text) input.value = filter.text;
    input.ariaInvalid = !filter.isPattern;
    status.textContent = describeFilter(filter);
  });
}
