// The panel with one entity's details. It is fixed to the window, so it never opens out of sight.
import {isWithin, lineage, overSubtrees, splitLast} from './branches.js';
import {meanHeld, rowFigure} from './columns.js';
import {blockedTicks, deadlocked, knownTicks, longestOpenStay, starvedTicks, summary} from './data.js';
import {button, card, element, having, hint, live, table} from './elements.js';
import {holdings} from './findings.js';
import {bandwidth, duration, longestTime, moment, number, percent, rate, time} from './format.js';
import {residenceCard} from './histograms.js';
import {branchLink, chosenEntity, closeDetails, eitherOf} from './links.js';
import {follow, showSection} from './settings.js';
import {activitiesOf, activityTable, hasValues, monitorTable, sampleTable, trafficTable} from './tables.js';
import {showInTree} from './tree.js';

const withShareOf = (total) => (ticks) => ticks ? `${time(ticks)} (${percent(ticks / total)})` : '0';

const TOTALS = [
  ['Blame', (branch) => branch.blame, withShareOf(blockedTicks)],
  ['Starvation caused', (branch) => branch.starves, withShareOf(starvedTicks)],
  ['Entered', rowFigure('entered'), number],
  ['Exited', rowFigure('exited'), number],
  ['Dropped', rowFigure('dropped'), number],
  ['Bytes entered', rowFigure('bytes_entered'), number],
  ['Bytes exited', rowFigure('bytes_exited'), number],
  ['Objects held, mean', meanHeld('objects'), number],
  ['Bytes held, mean', meanHeld('bytes'), number],
];

function totalsCard(branch) {
  const isParent = branch.children.length > 0;
  const rows = TOTALS.map(([title, own, format]) => ({title, format, own: own(branch) ?? 0, total: overSubtrees(own)[branch.place]}))
    .filter(({total}) => total > 0).map(({title, format, own, total}) => [title, ...(isParent ? [total, own] : [own]).map(format)]);
  return rows.length > 0 && card('', table(isParent ? ['', '#Subtree', '#Own'] : ['', '#Own'], rows),
    isParent && hint('In a subtree, an object counts once for each entity that it enters.'));
}

function ownFacts(row) {
  const isUsed = row.entered || row.max_occupancy;
  const facts = [
    row.capacity !== undefined && ['Capacity', `${number(row.capacity)} ${row.unit}`],
    isUsed && ['Peak', `${number(row.max_occupancy ?? 0)} ${row.unit}`],
    isUsed && ['Time empty', percent((row.empty_ticks ?? 0) / knownTicks(row))],
    row.capacity !== undefined && ['Time full', percent((row.full_ticks ?? 0) / knownTicks(row))],
    row.blocked_ticks && ['Time blocked', percent(row.blocked_ticks / row.ticks)],
    row.starved_ticks && ['Time starved', percent(row.starved_ticks / row.ticks)],
    row.throughput && ['Exits', rate(row.throughput)],
    row.byte_throughput && ['Bytes out', bandwidth(row.byte_throughput)],
    (row.residence || longestOpenStay(row)) && ['Longest stay', longestTime(row.residence, longestOpenStay(row))],
    row.estimated_residence && ['Mean stay, by Little’s law', `~${duration(row.estimated_residence)}`],
    row.unknown_ticks && ['Occupancy unknown for', duration(row.unknown_ticks)],
  ].filter(Boolean);
  return facts.length > 0 && card('', table(['', '#Own'], facts));
}

function detailCards(branch) {
  const {row = {}, lanes = [], monitors = []} = branch;
  const lastName = (path) => splitLast(path)[1];
  const member = deadlocked.get(branch.path);
  const listing = (rows, draw, title = '') => rows.length > 0 && card(title, draw(rows));
  const cards = [
    member && element('div.card.grave', element('h3', 'In a deadlock'),
      element('p', `It has waited since ${moment(member.since)} (${member.reason})`, member.on && [' for ', eitherOf(member.on)], '.'),
      hint(`Holds: ${holdings(member)}`)),
    totalsCard(branch),
    ownFacts(row),
    ...['blocked', 'starved'].map((key) => listing(activitiesOf([row], key), (rows) =>
      activityTable(`own.${key}`, rows, ['Reason'], (_, name) => [name]), `Time ${key}`)),
    row.histogram && row.residence && residenceCard(row, 'own', 'Stays'),
    listing(activitiesOf(lanes, 'activities'), (rows) => activityTable('own.lanes', rows, ['Activity'], (path, name) => [`${lastName(path)}: ${name}`])),
    listing(monitors.filter(hasValues), (rows) => monitorTable('own.monitors', rows, lastName)),
    listing(monitors.filter((monitor) => monitor.samples), (rows) => sampleTable('own.samples', rows, lastName)),
    listing(summary.traffic.filter(({source, target}) => isWithin(source, branch) !== isWithin(target, branch)),
      (rows) => trafficTable('own.traffic', rows), 'Traffic in and out'),
  ].filter(Boolean);
  return cards.length ? cards : hint('Nothing was recorded of it.');
}

function detailsHeader(branch) {
  const ancestors = lineage(branch.parent).slice(1);
  const scope = branch.children.length ? branch : branch.parent;
  return element('header',
    element('h2', ancestors.map((ancestor) => [branchLink(ancestor, ancestor.name), '::', element('wbr')]), branch.name),
    button('button.plain', 'close', 'Close', closeDetails),
    element('p.more', button('button.link', 'in-tree', 'Show in the tree', () => showInTree(branch)),
      document.getElementById('topology') && button('button.link', 'in-topology', 'Show in the topology', () =>
        showSection('topology', {scope: scope?.path, entity: undefined}))));
}

// Call it once the sections are in the page.
export function detailsPanel() {
  const panel = having(element('aside', live(() => {
    const branch = chosenEntity();
    return branch && [detailsHeader(branch), detailCards(branch)];
  })), {id: 'details', tabIndex: -1, ariaLabel: 'Details of an entity'});
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && !panel.hidden && event.target.id !== 'filter') closeDetails();
  });
  return follow(panel, () => {
    panel.hidden = !chosenEntity();
    panel.scrollTop = 0;
    document.body.classList.toggle('with-details', !panel.hidden);
  });
}
