// Histograms of lifetimes and of stays.
import {highest, longestOpenStay, ranked, sum, summary} from './data.js';
import {bar, button, card, element, fraction, hint, live, paged, styled, table} from './elements.js';
import {filtered} from './filter.js';
import {counted, duration, exactTime, number, percent, short, tickSeconds, time} from './format.js';
import {pathLink} from './links.js';
import {addCursor, plot, roundPowers, roundValues} from './plots.js';
import {change, setting} from './settings.js';

const NARROWEST_RANGE = 10; // ticks
const MOST_ON_A_LINEAR_SCALE = 20;

// A narrow range gets room around it, so that one or two values show as bars and not as a wall.
function durationScale({min: least = 0, max: most = 0}) {
  const min = Math.max(least - Math.max(Math.floor((NARROWEST_RANGE - most + least) / 2), 0), 0);
  const max = Math.max(most, min + NARROWEST_RANGE);
  const isLogarithmic = max > 40 && max + 1 > 4 * (min + 1);
  const scale = isLogarithmic ? Math.log1p : Number;
  const placeOf = (value) => (scale(value) - scale(min)) / (scale(max + 1) - scale(min));
  const unit = tickSeconds || 1;
  const values = isLogarithmic ? roundPowers(Math.max(min, 1), max, placeOf, 0.19, unit) : roundValues(min, max, min > 20 * (max - min) ? 3 : 5, unit, 1);
  return {placeOf, isLogarithmic, labels: values.map((value) => [placeOf(value + 0.5), exactTime(value)])};
}

// On a logarithmic scale a count of 1 shows beside one of thousands, and differs from one of 50.
function countScale(tallest) {
  const isLogarithmic = tallest > MOST_ON_A_LINEAR_SCALE;
  const placeOf = isLogarithmic ? (count) => Math.log(2 * count) / Math.log(2 * tallest) : (count) => count / tallest;
  const values = isLogarithmic ? roundPowers(1, tallest, placeOf, 0.14) : roundValues(0, tallest, 4, 1, 1);
  return {placeOf, isLogarithmic, labels: values.map((count) => [placeOf(count), short(Math.round(count))])};
}

function histogramCard(key, title, what, durations, histogram, remark) {
  const total = sum(histogram, (bin) => bin[2]);
  let above = total;
  const bins = histogram.map(([from, to, count]) => ({from, to, count, above: above -= count}));
  const x = durationScale(durations);
  const y = countScale(highest(bins, (bin) => bin.count));
  const spans = bins.map((bin) => [x.placeOf(bin.from), x.placeOf(bin.to + 1)]);
  const chart = plot(x.labels, y.labels, [element('div.cursor'), spans.map(([from, to], place) =>
    styled(bar('div.bin', from, to - from), {height: fraction(y.placeOf(bins[place].count))}))]);
  const readout = element('p.readout');
  const rangeOf = ({from, to}) => to > from ? `${time(from)} to ${duration(to)}` : duration(from);
  addCursor(chart, {
    key: `bins.${key}`, label: `Bars of the ${what}`, ruler: chart.firstChild, spans,
    start: bins.findIndex((bin) => bin.to >= durations.p99),
    show: (place) => {
      const bin = bins[place];
      readout.textContent = `${rangeOf(bin)}: ${number(bin.count)}. Above: ${number(bin.above)} (${percent(bin.above / total)}).`;
      return readout.textContent;
    },
  });
  const tableKey = `table.${key}`;
  const scales = [[undefined, 'log times'], ['log counts', 'log scales']][Number(y.isLogarithmic)][Number(x.isLogarithmic)];
  const figures = [counted(total, what), `mean ${duration(durations.mean)}`, `p50 ${time(durations.p50)}`, `p99 ${time(durations.p99)}`, scales];
  return card(title,
    element('p.soft.figures', figures.map((text) => text && element('span', text))),
    chart, readout, remark && hint(remark), live(() => {
      const isOpen = setting(tableKey);
      return [element('p.more', button('button.link', tableKey, isOpen ? 'Hide the table' : 'As a table', () => change({[tableKey]: isOpen ? undefined : 1}))),
        isOpen && table(['Time', '#Count', '#Above', '#'], bins.map((bin) => [rangeOf(bin), number(bin.count), number(bin.above), percent(bin.above / total)]))];
    }));
}

const lifetimeCard = (kind) => histogramCard(`kind.${kind.name}`, kind.name, 'lifetime', kind.lifetime, kind.histogram,
  kind.unfinished && `Without ${number(kind.unfinished)} with no recorded end.`);

export const residenceCard = (row, key, title) => histogramCard(key, title, 'stay', row.residence, row.histogram,
  longestOpenStay(row) > (row.residence.max ?? 0) && `Without a stay still open after ${duration(longestOpenStay(row))}.`);

const slowestKinds = ranked(summary.kinds.filter((kind) => kind.histogram && kind.lifetime), (kind) => kind.lifetime.p99);
const timedEntities = ranked(summary.entities.filter((row) => row.histogram && row.residence), (row) => row.residence.total);
export const hasHistograms = slowestKinds.length + timedEntities.length > 0;

export const latencySection = () => [
  hint('Lifetimes by kind, with the highest p99 first; then stays in the entities where objects spend the most time. ',
    'Point at a bar, or use the arrow keys, to read how many lie above it.'),
  paged('lifetimes', slowestKinds, 6, (kinds) => element('div.cards.small', kinds.map(lifetimeCard))),
  timedEntities.length > 0 && live(() => filtered(timedEntities, 'entity with timed stays', (rows) => paged('stays', rows, 6, (shown) =>
    element('div.cards.small', shown.map((row) => residenceCard(row, `entity.${row.path}`, pathLink(row.path))))))),
];
