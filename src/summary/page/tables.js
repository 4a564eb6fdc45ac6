// Tables of channels, waits, activities, monitors, drops and traffic.
import {overRun, ranked, summary, verdicts} from './data.js';
import {card, element, hint, live, pagedTable, stackedBar, swatch} from './elements.js';
import {filtered} from './filter.js';
import {bandwidth, isNone, longestTime, number, percent, time} from './format.js';
import {branchLink, ownerLink, pathLink} from './links.js';

const FIRST_ROWS = 10;
const CHANNEL_STATES = [['moving', 'Moving', 'var(--colour2)'], ['stalled', 'Stalled', 'var(--red)'], ['idle', 'Idle', 'var(--rest)'], ['unknown', 'X or Z', 'var(--amber)']];

// The activities, or the reasons for waiting, of some lanes or entities, longest first.
export const activitiesOf = (rows, key) => ranked(
  rows.filter((row) => row[key]).flatMap((row) => row[key].map((activity) => ({path: row.path, activity}))), (row) => row.activity.ticks);

// Of the incomplete ones an older summary has only the mean, which the longest reaches.
const longestPart = ({longest, ticks = 0, duration, incomplete}) =>
  incomplete && (longest ?? Math.floor((ticks - (duration?.total ?? 0)) / incomplete));

// `labelsOf` gives the first cells, from a path and a name.
export const activityTable = (name, rows, headings, labelsOf) => pagedTable(name, rows, FIRST_ROWS,
  [...headings, '#Share', '#Time', '#Count', '#Max', '#Mean', '#p50', '#p99'], ({path, activity}) => {
    const {duration, share, ticks = 0, instants = 0, incomplete = 0} = activity;
    return [...labelsOf(path, activity.name), percent(share), time(ticks), number((duration?.count ?? 0) + instants + incomplete),
      longestTime(duration, longestPart(activity)), ...[duration?.mean, duration?.p50, duration?.p99].map(time)];
  });

export const hasValues = (monitor) => !isNone(monitor.min);

export const monitorTable = (name, rows, labelOf) => pagedTable(name, rows, FIRST_ROWS, ['Monitor', 'Unit', '#Min', '#Mean', '#Max', '#Last', '#Increase'],
  (row) => [labelOf(row.path), row.unit, ...[row.min, row.mean, row.max, row.last, row.increase].map(number)]);

export const sampleTable = (name, rows, labelOf) => pagedTable(name, rows, FIRST_ROWS, ['Samples of', 'Unit', '#Count', '#Min', '#Mean', '#p50', '#p99', '#Max'],
  ({path, unit, samples}) => [labelOf(path), unit, ...['count', 'min', 'mean', 'p50', 'p99', 'max'].map((key) => number(samples[key]))]);

// A declared connection with no move may well carry something that is not recorded as one, so it shows no zeros.
export const trafficTable = (name, rows, first = FIRST_ROWS) => pagedTable(name, rows, first, ['From', 'To', '#Objects', '#Bytes', '#Bandwidth', '#Declared'],
  ({source, target, objects, bytes, declared}) => [branchLink(source), branchLink(target), number(objects || undefined),
    number(bytes || undefined), bandwidth(overRun(bytes)), declared ? 'yes' : 'no']);

const channelTable = (rows) => pagedTable('channels', rows, 2 * FIRST_ROWS, ['Channel', '', ...CHANNEL_STATES.map(([, title]) => `#${title}`), '#Transfers'],
  (row) => [pathLink(row.path), stackedBar(CHANNEL_STATES.map(([state, title, colour]) => [row[state] / row.total, colour, title])),
    ...CHANNEL_STATES.map(([state]) => percent(row[state] / row.total)), number(row.transfers)]);

export const channelSection = () => [
  hint('Each valid/ready pair, by share of its cycles, with the most stalled first.'),
  card('', live(() => filtered(verdicts.channels, 'channel', channelTable)),
    element('p.legend', CHANNEL_STATES.map(([, title, colour]) => element('span.part', swatch(colour), title)))),
];

const channelLanes = new Set(verdicts.channels.map((channel) => channel.lane));
const INCOMPLETE = '≥ marks one that was still open at the end, or was cut off. Means and percentiles leave those out.';
const waitTable = (key) => ({
  title: `Time ${key}, by entity and reason`, noun: 'wait', rows: activitiesOf(summary.entities, key), caption: INCOMPLETE,
  draw: (rows) => activityTable(key === 'starved' ? 'starvings' : 'stalls', rows, ['Entity', 'Reason'], (path, name) => [pathLink(path), name]),
});

export const TABLES = [
  waitTable('blocked'),
  waitTable('starved'),
  {
    title: 'Activities, by lane and name', noun: 'lane', caption: INCOMPLETE,
    rows: activitiesOf(summary.lanes.filter((lane) => !channelLanes.has(lane.path)), 'activities'),
    draw: (rows) => activityTable('activities', rows, ['Lane', 'Activity'], (path, name) => [ownerLink(path), name]),
  },
  {
    title: 'Monitors', noun: 'monitor', caption: 'Means are weighted by time.', rows: summary.monitors.filter(hasValues),
    draw: (rows) => monitorTable('monitors', rows, ownerLink),
  },
  {title: 'Samples', noun: 'monitor', rows: summary.monitors.filter((row) => row.samples), draw: (rows) => sampleTable('samples', rows, ownerLink)},
  {
    title: 'Drops', noun: 'entity', rows: ranked(summary.entities.filter((row) => row.dropped), (row) => row.dropped),
    draw: (rows) => pagedTable('drops', rows, FIRST_ROWS, ['Entity', '#Objects'], (row) => [pathLink(row.path), number(row.dropped)]),
  },
  {title: 'Traffic', noun: 'connection', rows: summary.traffic, pathsOf: (row) => [row.from, row.to], draw: (rows) => trafficTable('traffic', rows)},
].filter(({rows}) => rows.length);

export const tablesSection = () => TABLES.map(({title, caption, noun, rows, pathsOf, draw}) =>
  card(title, caption && hint(caption), live(() => filtered(rows, noun, draw, pathsOf))));
