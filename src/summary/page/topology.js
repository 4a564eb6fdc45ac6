// The model as a picture, one subtree at a time, with its traffic and blame.
import {ancestorAt, branchByPath, isWithin, lineage, overSubtrees, root} from './branches.js';
import {blockedTicks, deadlocked, highest, isSampled, ranked, sum, summary} from './data.js';
import {button, element, hint, live, paged} from './elements.js';
import {currentFilter} from './filter.js';
import {counted, percent, short} from './format.js';
import {drawGraph} from './graph.js';
import {branchLink, openDetails} from './links.js';
import {setting, visit} from './settings.js';
import {trafficTable} from './tables.js';

const BOXES = {first: 64, most: 264};
const MOST_ARROWS = 1200;

const blameInside = overSubtrees((branch) => branch.blame);
const deadlockedInside = overSubtrees((branch) => Number(deadlocked.has(branch.path)));

// A level with one box shows nothing.
const firstFork = (branch) => branch.children.length === 1 && branch.children[0].children.length ? firstFork(branch.children[0]) : branch;

// What a branch is drawn as: the scope itself, a child of it, or the largest subtree outside it.
function standIn(branch, way) {
  const depth = way.findIndex((step) => ancestorAt(branch, step.depth) !== step);
  return ancestorAt(branch, depth < 0 ? way.length : depth);
}

// The traffic between stand-ins, busiest first, of which at least one is in the scope.
function flowsIn(scope) {
  const way = lineage(scope);
  const flows = new Map();
  for (const row of summary.traffic) {
    if (!isWithin(row.source, scope) && !isWithin(row.target, scope)) continue;
    const [source, target] = [standIn(row.source, way), standIn(row.target, way)];
    if (source === target) continue;
    const key = `${source.place} ${target.place}`;
    if (!flows.has(key)) flows.set(key, {source, target, objects: 0, bytes: 0});
    const flow = flows.get(key);
    flow.objects += row.objects ?? 0;
    flow.bytes += row.bytes ?? 0;
    flow.declared ||= row.declared;
  }
  return ranked(flows.values(), (flow) => flow.objects);
}

// The scope and its ancestors stand only for themselves; any other box, for its subtree.
const isAlone = (branch, scope) => isWithin(scope, branch) || !branch.children.length;
const blameOn = (branch, scope) => isAlone(branch, scope) ? branch.blame ?? 0 : blameInside[branch.place];
const isDeadlocked = (branch, scope) => isAlone(branch, scope) ? deadlocked.has(branch.path) : deadlockedInside[branch.place] > 0;

// With what matters most first, since there may be more than can be drawn.
function membersOf(scope, flows) {
  const {has, keeps, text} = currentFilter();
  const moves = new Map(scope.children.map((child) => [child, 0]));
  if (scope.blame || deadlocked.has(scope.path)) moves.set(scope, 0);
  for (const {source, target, objects} of flows) for (const end of [source, target]) moves.set(end, (moves.get(end) ?? 0) + objects);
  const members = [...moves.keys()].filter((branch) => !text || (isAlone(branch, scope) ? has(branch) : keeps(branch)));
  return members.sort((a, b) => isDeadlocked(b, scope) - isDeadlocked(a, scope) || blameOn(b, scope) - blameOn(a, scope) || moves.get(b) - moves.get(a));
}

function enterScope(scope) {
  visit({scope: scope.path, 'more.boxes': undefined, 'more.flows': undefined});
  const trail = document.querySelector('#topology .trail');
  trail.querySelector('[aria-current]').focus({preventScroll: true});
  trail.scrollIntoView({block: 'nearest'});
}

function boxFor(branch, scope, mostBlame) {
  const blame = blameOn(branch, scope);
  const isGroup = !isAlone(branch, scope);
  const caption = blame ? `${percent(blame / blockedTicks)} blame` : '';
  const classes = Object.entries({group: isGroup, outside: !isWithin(branch, scope), deadlocked: isDeadlocked(branch, scope)})
    .filter(([, holds]) => holds).map(([name]) => name);
  return {
    name: branch.parent && isWithin(scope, branch) ? `${branch.name} itself` : branch.name, caption, classes, key: `box.${branch.path}`,
    heat: blame && 0.6 * blame / Math.max(mostBlame, blockedTicks / 4),
    title: [branch.path || branch.name, caption, classes.includes('deadlocked') && 'in a deadlock'].filter(Boolean).join(', '),
    open: (from) => isGroup ? enterScope(firstFork(branch)) : openDetails(branch, from),
  };
}

function picture(scope, members, flows) {
  const inOrder = ranked(members, (branch) => -branch.place);
  const indexOf = new Map(inOrder.map((branch, index) => [branch, index]));
  const drawn = flows.filter((flow) => indexOf.has(flow.source) && indexOf.has(flow.target)).slice(0, MOST_ARROWS);
  const mostBlame = highest(members, (branch) => blameOn(branch, scope));
  const arrows = drawn.map(({source, target, objects, bytes}) => ({
    from: indexOf.get(source), to: indexOf.get(target), weight: objects, label: short(objects),
    title: `${source.name} to ${target.name}: ${objects ? `${counted(objects, 'object')}, ${counted(bytes, 'byte')}` : 'declared, with no recorded move'}`,
  }));
  const undrawn = sum(flows, (flow) => flow.objects) - sum(drawn, (flow) => flow.objects);
  return [element('div.scrolls', drawGraph(inOrder.map((branch) => boxFor(branch, scope, mostBlame)), arrows, Math.min(innerWidth, 1240) - 60)),
    drawn.length < flows.length && hint(`Not drawn: ${counted(flows.length - drawn.length, 'connection')}, with ${counted(undrawn, 'move')}.`)];
}

const trailTo = (scope) => element('div.trail', lineage(scope).map((branch) => {
  const step = button('button.link', `scope.${branch.path}`, branch.name, () => enterScope(branch));
  if (branch === scope) step.setAttribute('aria-current', 'location');
  return step;
}), element('span', branchLink(scope, 'Details')));

function scopeCard() {
  const chosen = branchByPath.get(setting('scope'));
  const scope = chosen?.children.length ? chosen : firstFork(root);
  const flows = flowsIn(scope);
  return element('div.card', trailTo(scope), live(() => {
    const members = membersOf(scope, flows);
    return members.length ? paged('boxes', members, BOXES.first, (shown) => picture(scope, shown, flows), BOXES.most)
      : hint('Nothing in this subtree matches the filter.');
  }), flows.length > 0 && trafficTable('flows', flows, 4));
}

export const topologySection = () => [
  hint('Click a stacked box to open it. An arrow counts the objects that moved; a dashed one is a declared connection with no recorded move. ',
    blockedTicks > 0 && 'Red is blame, as a share of all time blocked',
    blockedTicks > 0 && (summary.cycle_ticks ? `, of which ${percent(summary.cycle_ticks / blockedTicks)} was in or behind a wait cycle. ` : '. '),
    deadlocked.size > 0 && 'A red outline marks a deadlock. ', 'A dashed box lies outside the subtree. ',
    isSampled && 'Only the sampled objects are counted. ',
    summary.pooled_moves && `${counted(summary.pooled_moves, 'move')} between further pairs cannot be shown.`),
  live(scopeCard),
];
