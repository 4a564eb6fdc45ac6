// The figures that --stats-interval gives, as lines over time.
import {branchByPath, splitLast} from './branches.js';
import {hasPauses, highest, summary} from './data.js';
import {card, colourOf, element, hint, live, paged, shape, swatch, table} from './elements.js';
import {currentFilter} from './filter.js';
import {counted, duration, isNone, moment, rate, short, tickSeconds, time} from './format.js';
import {ownerLink, pathLink} from './links.js';
import {addCursor, plot, roundValues, runLabels, spansOfRun} from './plots.js';

const monitorUnits = new Map(summary.series.length ? summary.monitors.map((row) => [row.path, row.unit]) : []);
const ofMonitors = (what) => ({name}) => `${splitLast(name)[1]}${monitorUnits.get(name) ? ` (${monitorUnits.get(name)})` : ''}: ${what}`;
const ofBlame = () => 'Blame: entities kept waiting, on average';
const PER_TIME = {format: rate, unit: 1 / (tickSeconds || 1), isPerTick: true};

// Series with one title share a chart, and so must share a unit. A figure `isPerTick` lest a short last interval
// should look like a fall. One that has no `linkOf` is not of a path.
const FIGURES = new Map(Object.entries({
  lifetime: {titleOf: () => 'Mean latency of the objects that finished', format: time, unit: tickSeconds || 1},
  finished: {titleOf: () => 'Objects finished', ...PER_TIME},
  cycle: {titleOf: ofBlame, format: short, isPerTick: true, label: 'in or behind a wait cycle'},
  blame: {titleOf: ofBlame, format: short, isPerTick: true, linkOf: pathLink},
  occupancy: {titleOf: ({name}) => `Mean occupancy, in ${branchByPath.get(name)?.row?.unit ?? 'objects'}`, format: short, linkOf: pathLink},
  exited: {titleOf: () => 'Exits', ...PER_TIME, linkOf: pathLink},
  sample: {titleOf: ofMonitors('mean of the samples'), format: short, linkOf: ownerLink},
  increase: {titleOf: ofMonitors('increase'), ...PER_TIME, linkOf: ownerLink},
  value: {titleOf: ofMonitors('mean value'), format: short, linkOf: ownerLink},
}));

const intervalTicks = (place) => Math.min(summary.interval_ticks, summary.ticks - place * summary.interval_ticks);

function lineOf({figure, name, values = []}) {
  const {isPerTick, linkOf, label = name} = FIGURES.get(figure);
  const points = summary.interval_starts.map((_, place) => (values[place] ?? NaN) / (isPerTick ? intervalTicks(place) : 1));
  const known = points.filter(Number.isFinite);
  return {label: linkOf?.(name) ?? label, points, least: Math.min(...known), peak: known.length ? Math.max(...known) : undefined};
}

// A point between two gaps is a line of no length, which shows as a dot.
const outlineOf = (points, spans, placeOf) => points.map((value, place) => {
  if (isNone(value)) return '';
  const at = `${500 * (spans[place][0] + spans[place][1])},${100 - 100 * placeOf(value)}`;
  return isNone(points[place - 1]) ? `M${at}h0` : `L${at}`;
}).join('');

function lineChart(title, rows) {
  const {format, unit} = FIGURES.get(rows[0].figure);
  const lines = rows.map(lineOf);
  const least = Math.min(0, ...lines.map((line) => line.least));
  const most = highest(lines, (line) => line.peak);
  const placeOf = (value) => (value - least) / (most - least || 1);
  const spans = spansOfRun(summary.interval_ticks, summary.interval_starts.length);
  const chart = plot(runLabels(summary.from > 5 * summary.ticks ? 3 : 5), roundValues(least, most, 4, unit).map((value) => [placeOf(value), format(value)]), [
    element('div.cursor'),
    shape('svg', {viewBox: '0 0 1000 100', preserveAspectRatio: 'none'}, lines.map((line, rank) =>
      shape('path', {d: outlineOf(line.points, spans, placeOf), style: `stroke: ${colourOf(rank)}`})).reverse())]);
  const readings = lines.map(() => element('span'));
  const legend = table(['', '#', '#Peak'], lines.map((line, rank) =>
    [element('span.part', swatch(colourOf(rank)), element('span', line.label)), readings[rank], format(line.peak)]));
  const heading = legend.querySelector('th.number');
  addCursor(chart, {
    key: `intervals.${title}`, label: title, ruler: chart.firstChild, spans, start: lines[0].points.indexOf(lines[0].peak),
    show: (place) => {
      lines.forEach((line, rank) => { readings[rank].textContent = format(line.points[place]); });
      heading.textContent = `From ${moment(summary.interval_starts[place])}`;
      return `${heading.textContent}: ${readings[0].textContent}`;
    },
  });
  return [chart, legend];
}

function seriesCharts() {
  const {matches} = currentFilter();
  const rows = [...FIGURES].flatMap(([figure, {linkOf}]) => summary.series.filter((row) => row.figure === figure && (!linkOf || matches(row.name))));
  const charts = new Map();
  for (const row of rows) {
    const title = FIGURES.get(row.figure).titleOf(row);
    charts.set(title, [...charts.get(title) ?? [], row]);
  }
  return paged('charts', [...charts], 6, (shown) => element('div.cards.lines', shown.map(([title, members]) =>
    card(title, paged(`lines.${title}`, members, 4, (drawn) => lineChart(title, drawn))))));
}

export const seriesSection = () => [
  hint(`In intervals of ${duration(summary.interval_ticks)}, with the largest series of each figure first. `,
    hasPauses && 'The axes count recorded time, without the pauses. ',
    summary.pooled_series && `${counted(summary.pooled_series, 'smaller series was', 'smaller series were')} not kept.`),
  live(seriesCharts),
];
