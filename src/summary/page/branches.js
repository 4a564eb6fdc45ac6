// The model's paths as a tree.
import {summary} from './data.js';

export const branches = []; // parents come first
export const branchByPath = new Map();

// Names are joined by ::, and a backslash keeps a colon or a backslash in a name.
export function splitLast(path) {
  let at = path.lastIndexOf('::');
  if (!path.includes('\\')) return at < 0 ? ['', path] : [path.slice(0, at), path.slice(at + 2)];
  at = -1;
  for (const match of path.matchAll(/\\[:\\]|::/g)) if (match[0] === '::') at = match.index;
  return [path.slice(0, Math.max(at, 0)), path.slice(at < 0 ? 0 : at + 2).replace(/\\([:\\])/g, '$1')];
}

function addBranch(path, name, parent) {
  const branch = {
    path, name, parent, place: branches.length, depth: parent ? parent.depth + 1 : 0, children: [],
    row: undefined, blame: undefined, starves: undefined, lanes: undefined, monitors: undefined,
  };
  parent?.children.push(branch);
  branches.push(branch);
  branchByPath.set(path, branch);
  return branch;
}

export const root = addBranch('', '(root)');

function branchAt(path) {
  const known = branchByPath.get(path);
  if (known) return known;
  const [parentPath, name] = splitLast(path);
  return addBranch(path, name, branchAt(parentPath));
}

// Of a lane or a monitor.
export const ownerOf = (path) => branchAt(splitLast(path)[0]);

for (const row of summary.entities) branchAt(row.path).row = row;
for (const row of summary.blame) branchAt(row.path).blame = row.ticks;
for (const row of summary.starved) branchAt(row.path).starves = row.ticks;
for (const row of summary.lanes) (ownerOf(row.path).lanes ??= []).push(row);
for (const row of summary.monitors) (ownerOf(row.path).monitors ??= []).push(row);
for (const kind of [...summary.kinds, ...summary.classes]) {
  for (const row of [...kind.breakdown ?? [], ...kind.tail_breakdown ?? []]) row.branch = branchAt(row.path);
}
for (const row of summary.traffic) {
  row.source = branchAt(row.from);
  row.target = branchAt(row.to);
}

export function ancestorAt(branch, depth) {
  while (branch.depth > depth) branch = branch.parent;
  return branch;
}

export const isWithin = (branch, top) => ancestorAt(branch, top.depth) === top;

// From the root down to the branch itself.
export const lineage = (branch) => branch ? [...lineage(branch.parent), branch] : [];

// Combines each branch's own figure with those of all inside it. The result is by place.
export function overSubtrees(own, combine = (a, b) => a + b, none = 0) {
  const totals = new Float64Array(branches.length).fill(none);
  for (let place = branches.length - 1; place >= 0; place--) {
    const branch = branches[place];
    const figure = own(branch);
    if (figure !== undefined && !Number.isNaN(figure)) totals[place] = combine(totals[place], figure);
    if (branch.parent) totals[branch.parent.place] = combine(totals[branch.parent.place], totals[place]);
  }
  return totals;
}
