// The first screen: the findings in sentences, and the figures behind them.
import {blockedTicks, isSampled, overRun, ranked, starvedTicks, summary, verdicts} from './data.js';
import {bar, card, element, hint, paged, pagedTable} from './elements.js';
import {bandwidth, moment, number, objectName, percent, rate, time} from './format.js';
import {eitherOf, pathLink} from './links.js';

const GRAVE_TOPICS = ['deadlock', 'hang', 'errors'];

const sentences = () => element('dl.card.findings', verdicts.findings.map(({topic, parts}) =>
  element(GRAVE_TOPICS.includes(topic) ? 'div.grave' : 'div', element('dt', topic),
    element('dd', parts.map((part, place) => place % 2 ? pathLink(part) : part)))));

export function holdings({occupancy, objects = 0, holds = []}) {
  const names = holds.map((held) => objectName(held.kind, held.id)).join(', ');
  if (objects) return `${number(occupancy ?? objects)}: ${names}${objects > holds.length ? ` and ${number(objects - holds.length)} more` : ''}`;
  if (occupancy === undefined) return 'not recorded';
  return occupancy ? number(occupancy) : 'nothing';
}

const deadlockCard = ({since, or_earlier: orEarlier, members = []}, rank) => element('div.card.grave',
  element('h3', `Deadlock since ${moment(since)}${orEarlier ? ' or earlier' : ''}`),
  hint('Nothing can release any of these.'),
  pagedTable(`deadlock${rank}`, members, 12, ['Entity', 'Reason', 'Waits for', 'Holds'], (member) =>
    [pathLink(member.path), member.reason, eitherOf(member.on), holdings(member)]));

// The findings quote the first, but only its start.
const errorCard = () => summary.errors.length > 0 && element('div.card.grave',
  element('h3', `Errors that the model logged: ${number(summary.error_count)}`),
  pagedTable('errors', summary.errors, 10, ['Entity', 'Message', '#First at', '#Count'], (error) =>
    [pathLink(error.path), error.text, moment(error.tick), number(error.count)]));

function culpritCard(name, title, caption, rows, cycleTicks, total) {
  const all = cycleTicks ? ranked([...rows, {ticks: cycleTicks}], (row) => row.ticks) : rows;
  return total > 0 && card(title, hint(caption), pagedTable(name, all, 6, ['End of the chain', '', '#Time', '#Share'], ({path, ticks}, rank) => [
    path === undefined ? element('i', 'in or behind a wait cycle') : pathLink(path),
    element('div.track', bar(path === undefined ? 'div.gap' : rank ? 'div' : 'div.worst', 0, ticks / total)),
    time(ticks), percent(ticks / total)]));
}

function kindCard() {
  return summary.kinds.length > 0 && card('Latency and bandwidth',
    hint('Latency is the lifetime of the objects that were timed from start to finish. ',
      isSampled ? 'A sample gives no rates.' : 'Rate and bandwidth count all that were seen.'),
    pagedTable('kinds', ranked(summary.kinds, (kind) => kind.count), 6,
      ['Kind', '#Mean', '#p50', '#p99', '#Max', '#Rate', '#Bandwidth', '#Seen', '#Timed', '#Dropped', '#No end'],
      ({name, lifetime, count, bytes, dropped = 0, unfinished = 0}) => [name,
        ...[lifetime?.mean, lifetime?.p50, lifetime?.p99, lifetime && (lifetime.max ?? 0)].map(time),
        rate(overRun(count)), bandwidth(overRun(bytes)), ...[count, lifetime?.count ?? 0, dropped, unfinished].map(number)]));
}

export const findingsSection = () => [
  sentences(),
  paged('deadlocks', summary.cycles, 2, (cycles) => cycles.map(deadlockCard)),
  errorCard(),
  kindCard(),
  element('div.cards',
    culpritCard('blame', 'Who causes the back-pressure?', 'Time blocked, charged to the end of each wait chain.',
      summary.blame, summary.cycle_ticks, blockedTicks),
    culpritCard('starved', 'Who leaves others without work?', 'Time starved, charged to the end of each wait chain.',
      summary.starved, summary.starved_cycle_ticks, starvedTicks)),
];
