// The tree of entities. Only the rows in sight are elements, so the size of a model costs little.
import {branches, lineage, overSubtrees, root} from './branches.js';
import {COLUMNS, figureIn, textIn} from './columns.js';
import {clamp} from './data.js';
import {button, element, having, hint, styled} from './elements.js';
import {currentFilter} from './filter.js';
import {branchLink, chosenEntity} from './links.js';
import {change, follow, setting, showSection, visit} from './settings.js';

const ROW_HEIGHT = 26; // as --row in the style
const DRAWN_ROWS = 32;
const PAGE_ROWS = 16;
const BY_NAME = {id: 'name', title: 'Entity'};
const USUAL_COLUMN = ['blame-subtree', 'objects-subtree', 'busy-subtree', 'entered-subtree']
  .map((id) => COLUMNS.find((column) => column.id === id)).find(Boolean) ?? BY_NAME;

const treeBody = having(element('div.rows'), {role: 'rowgroup'});
const treeBox = having(element('div.card'), {id: 'tree', role: 'treegrid', ariaLabel: 'Entities', tabIndex: -1});
const drawnRows = new Map(); // by branch
let ranking = {};
let listedBranches = [];
let isOpen;
let current; // the branch whose row Tab stops at

// ---- Order

// A column starts with its highest first, and names with the first.
function chosenOrder() {
  const column = [BY_NAME, ...COLUMNS].find(({id}) => id === setting('sort')) ?? USUAL_COLUMN;
  return {column, isReversed: Boolean(setting('reversed'))};
}

// A subtree ranks by its total if the column adds, and otherwise by the best of its entities that match.
function rank(column, isReversed, filter) {
  const sign = isReversed ? -1 : 1;
  const own = (branch) => column.adds || filter.has(branch) ? sign * figureIn(column, branch) : undefined;
  const scores = column === BY_NAME ? branches.map((branch) => -sign * branch.place)
    : column.adds ? branches.map((branch) => own(branch) || -Infinity) : overSubtrees(own, Math.max, -Infinity);
  const sorted = new Map();
  function childrenOf(branch) {
    if (!sorted.has(branch)) {
      sorted.set(branch, branch.children.filter(filter.keeps).sort((a, b) => scores[b.place] - scores[a.place] || a.place - b.place));
    }
    return sorted.get(branch);
  }
  const leadsOn = (branch) => scores[childrenOf(branch)[0]?.place] > -Infinity && (column.adds || own(branch) !== scores[branch.place]);
  let first = root;
  while (column !== BY_NAME && leadsOn(first)) [first] = childrenOf(first);
  return {column, isReversed, filter, childrenOf, first, bestInside: (branch) => sign * scores[branch.place]};
}

// ---- Opening and closing

// The reader's own choices are lists of places.
const placesIn = (key) => new Set(setting(key)?.split('.').map(Number));

function withOpen(list, shouldOpen) {
  const [add, drop] = shouldOpen ? ['open', 'closed'] : ['closed', 'open'];
  const [added, dropped] = [placesIn(add), placesIn(drop)];
  for (const {place} of list) {
    added.add(place);
    dropped.delete(place);
  }
  return {[add]: [...added].join('.') || undefined, [drop]: [...dropped].join('.') || undefined};
}

const toggle = (branch) => change(withOpen([branch], !isOpen(branch)));
const canOpen = (branch) => branch !== root && branch.children.length > 0 && ranking.childrenOf(branch).length > 0;

// Unless the reader says otherwise, the top level, all that a filter keeps, and the way to the first-ranked are open.
function listBranches() {
  const [opened, closed, way] = [placesIn('open'), placesIn('closed'), new Set(lineage(ranking.first))];
  isOpen = (branch) => !closed.has(branch.place) && (ranking.filter.text !== '' || branch.depth < 2 || way.has(branch) || opened.has(branch.place));
  listedBranches = ranking.filter.has(root) ? [root] : [];
  const add = (branch) => {
    listedBranches.push(branch);
    if (branch.children.length && isOpen(branch)) ranking.childrenOf(branch).forEach(add);
  };
  ranking.childrenOf(root).forEach(add);
}

// ---- Rows

// In the column that ranks it, a subtree with no figure of its own shows the one that it ranks by.
function treeCell(column, branch) {
  const text = textIn(column, branch);
  const inside = column === ranking.column && !text && ranking.bestInside(branch);
  return having(Number.isFinite(inside) ? element('div.number.soft', `(${column.format(inside)})`) : element('div.number', text), {role: 'gridcell'});
}

function choose(branch) {
  visit({entity: branch.path});
  focusRow(branch);
}

function treeRow(branch, index) {
  const arrow = having(element('span.toggle', canOpen(branch) && (isOpen(branch) ? '▾' : '▸')), {ariaHidden: true});
  const name = having(element('div.name', arrow, element('span', branch.name)), {role: 'rowheader', title: branch.path});
  const row = having(element('div.row', styled(name, {'--depth': Math.max(branch.depth - 1, 0)}), COLUMNS.map((column) => treeCell(column, branch))), {
    role: 'row', ariaLevel: Math.max(branch.depth, 1), ariaRowIndex: index + 2, ariaExpanded: canOpen(branch) ? isOpen(branch) : null,
    onfocus: () => {
      current = branch;
      drawRows();
    },
    onclick: (event) => event.target === arrow && canOpen(branch) ? toggle(branch) : choose(branch),
    onkeydown: (event) => pressInTree(event, branch, index),
  });
  return styled(row, {top: `${index * ROW_HEIGHT}px`});
}

// A row that stays in sight stays the same element. So does the current one, lest scrolling should take its focus.
function drawRows() {
  const first = clamp(Math.floor(treeBox.scrollTop / ROW_HEIGHT) - 4, 0, listedBranches.length - DRAWN_ROWS);
  const wanted = new Map(listedBranches.slice(first, first + DRAWN_ROWS).map((branch, place) => [branch, first + place]));
  if (current) wanted.set(current, listedBranches.indexOf(current));
  for (const [branch, row] of drawnRows) {
    if (wanted.has(branch)) continue;
    drawnRows.delete(branch);
    row.remove();
  }
  let next = null;
  for (const [branch, index] of [...wanted].sort((a, b) => b[1] - a[1])) {
    if (!drawnRows.has(branch)) drawnRows.set(branch, treeBody.insertBefore(treeRow(branch, index), next));
    next = having(drawnRows.get(branch), {tabIndex: branch === current ? 0 : -1, ariaSelected: branch === chosenEntity()});
  }
}

function scrollToRow(branch) {
  const top = listedBranches.indexOf(branch) * ROW_HEIGHT;
  const room = treeBox.clientHeight - treeBox.firstChild.offsetHeight - ROW_HEIGHT;
  treeBox.scrollTop = clamp(treeBox.scrollTop, top - room, top);
}

function focusRow(branch) {
  current = branch;
  scrollToRow(branch);
  drawRows();
  const row = drawnRows.get(branch);
  row.focus({preventScroll: true});
  row.firstChild.scrollIntoView({block: 'nearest'});
}

function pressInTree(event, branch, index) {
  const goTo = (place) => focusRow(listedBranches[clamp(place, 0, listedBranches.length - 1)]);
  const action = {
    ArrowDown: () => goTo(index + 1),
    ArrowUp: () => goTo(index - 1),
    PageDown: () => goTo(index + PAGE_ROWS),
    PageUp: () => goTo(index - PAGE_ROWS),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
    ArrowRight: () => canOpen(branch) && (isOpen(branch) ? goTo(index + 1) : toggle(branch)),
    ArrowLeft: () => canOpen(branch) && isOpen(branch) ? toggle(branch) : branch.depth > 1 && focusRow(branch.parent),
    Enter: () => choose(branch),
    ' ': () => choose(branch),
  }[event.key];
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
}

export function showInTree(branch) {
  const filter = currentFilter().keeps(branch) ? {} : {filter: undefined};
  showSection('entities', {...filter, ...withOpen(lineage(branch.parent), true)});
  if (listedBranches.includes(branch)) focusRow(branch);
}

// ---- The whole

function treeHeading(column) {
  const sort = () => {
    const order = chosenOrder();
    change({sort: column.id, reversed: order.column === column && !order.isReversed ? 1 : undefined, open: undefined, closed: undefined});
  };
  const heading = having(element(column === BY_NAME ? 'div.name' : 'div.number', button('button', `sort.${column.id}`, column.title, sort)), {role: 'columnheader'});
  return follow(heading, () => {
    const order = chosenOrder();
    heading.ariaSort = order.column !== column ? null : order.isReversed === (column === BY_NAME) ? 'descending' : 'ascending';
  });
}

function describeRanking({column, isReversed, filter, first}) {
  if (!listedBranches.length) return [filter.text ? 'No entity matches the filter.' : 'No entity was recorded.'];
  if (column === BY_NAME) return [isReversed ? 'By name, backwards.' : 'By name.'];
  const order = `By “${column.title}”, ${isReversed ? 'lowest' : 'highest'} first`;
  return column.adds || !textIn(column, first) ? [`${order}.`] : [`${order}: `, branchLink(first), `, with ${textIn(column, first)}.`];
}

// Brings the first-ranked row and the column that ranks it into the box's sight.
export function scrollToRanking() {
  const [names, ...headings] = treeBox.firstChild.children;
  const heading = headings[COLUMNS.indexOf(ranking.column)];
  if (heading) {
    const {offsetLeft: left, offsetWidth: width} = heading;
    treeBox.scrollLeft = clamp(treeBox.scrollLeft, left + width - treeBox.clientWidth, left - names.offsetWidth);
  }
  treeBox.scrollTop = 0;
  scrollToRow(current);
  drawRows();
}

function refreshTree(status) {
  const {column, isReversed} = chosenOrder();
  const filter = currentFilter();
  const isNew = ranking.column !== column || ranking.isReversed !== isReversed || ranking.filter !== filter;
  const hadFocus = treeBody.contains(document.activeElement);
  if (isNew) ranking = rank(column, isReversed, filter);
  listBranches();
  if (isNew || !listedBranches.includes(current)) current = listedBranches.includes(ranking.first) ? ranking.first : listedBranches[0];
  status.replaceChildren(...describeRanking(ranking));
  having(treeBox, {hidden: !listedBranches.length, ariaRowCount: listedBranches.length + 1});
  styled(treeBody, {height: `${listedBranches.length * ROW_HEIGHT}px`});
  drawnRows.clear();
  treeBody.replaceChildren();
  if (isNew) scrollToRanking();
  else drawRows();
  if (hadFocus) drawnRows.get(current)?.focus({preventScroll: true});
}

export function treeSection() {
  const status = having(element('p'), {id: 'ranking', role: 'status'});
  treeBox.append(having(element('div.row.head', [BY_NAME, ...COLUMNS].map(treeHeading)), {role: 'row'}), treeBody);
  styled(having(treeBox, {onscroll: drawRows}), {'--columns': Math.max(COLUMNS.length, 1)});
  follow(treeBox, () => refreshTree(status));
  return [hint('Click a heading to sort, or a row for its details; the arrow keys and Enter work too. A figure in brackets is that of an entity inside.'),
    status, treeBox];
}
