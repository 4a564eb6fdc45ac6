// Axes and a cursor, for every chart. A place is a share of the chart's width or height.
import {clamp, hasPauses, summary} from './data.js';
import {element, fraction, having, keyed, styled} from './elements.js';
import {exactTime, tickSeconds} from './format.js';

// Round values from `least` to `most`. They are round once multiplied by `unit`.
export function roundValues(least, most, count, unit = 1, leastStep = 0) {
  const rough = Math.max((most - least) / count, leastStep) * unit;
  if (!(rough > 0)) return [least];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((times) => times * power >= rough * (1 - 1e-9)) * power / unit;
  const first = Math.ceil(least / step - 1e-9);
  return Array.from({length: Math.floor(most / step + 1e-9) - first + 1}, (_, place) => (first + place) * step + 0);
}

// The same for a logarithmic scale, as finely as leaves them `gap` apart by `placeOf`.
export function roundPowers(least, most, placeOf, gap, unit = 1) {
  const lowest = Math.floor(Math.log10(least * unit));
  const powers = Array.from({length: Math.floor(Math.log10(most * unit)) - lowest + 1}, (_, place) => 10 ** (lowest + place) / unit);
  const within = (multiples) => powers.flatMap((power) => multiples.map((times) => times * power))
    .filter((value) => value >= least * (1 - 1e-9) && value <= most * (1 + 1e-9));
  const isRoomy = (values) => values.every((value, place) => !place || placeOf(value) - placeOf(values[place - 1]) >= gap);
  let values = [[1, 2, 5], [1, 3]].map(within).find(isRoomy) ?? within([1]);
  while (!isRoomy(values)) values = values.filter((_, place) => place % 2 === 0);
  return values;
}

// Labels are [place, text].
export const axis = (labels) => element('div.axis', labels.map(([place, text]) => styled(element('span', text), {left: fraction(place)})));

// With pauses it counts only the recorded time.
export const runStart = hasPauses ? 0 : summary.from;
export const runLabels = (count) => roundValues(runStart, runStart + summary.ticks, count, tickSeconds || 1, 1)
  .map((tick) => [(tick - runStart) / Math.max(summary.ticks, 1), exactTime(tick)]);

export const plot = (xLabels, yLabels, marks) => element('div.plot',
  element('div.area', yLabels.map(([place, text]) => styled(element('div.level', element('span', text)), {bottom: fraction(place)})), marks),
  axis(xLabels));

// Lets the pointer and the arrow keys choose one of `spans`, which are [from, to] as places across `ruler`.
// `show` gets the index, and returns words for it.
export function addCursor(node, {key, label, ruler, spans, start, show}) {
  let current;
  function moveTo(index) {
    if (index === current) return;
    current = index;
    styled(node, {'--from': fraction(spans[index][0]), '--width': fraction(spans[index][1] - spans[index][0])});
    having(ruler, {ariaValueNow: index, ariaValueText: show(index)});
  }
  function point(event) {
    const {left, width} = ruler.getBoundingClientRect();
    const place = (event.clientX - left) / width;
    const distances = spans.map(([from, to]) => Math.max(from - place, place - to));
    if (place >= 0 && place <= 1) moveTo(distances.indexOf(Math.min(...distances)));
  }
  function press(event) {
    const index = {ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: spans.length - 1}[event.key];
    if (index === undefined || event.altKey) return;
    event.preventDefault();
    moveTo(clamp(index, 0, spans.length - 1));
  }
  moveTo(clamp(start, 0, spans.length - 1));
  keyed(having(ruler, {tabIndex: 0, role: 'slider', ariaLabel: label, ariaValueMax: spans.length - 1, onkeydown: press}), key);
  return having(node, {onpointermove: point, onpointerdown: point});
}

// The recorded time in steps of `ticks`, of which the last may be short.
export const spansOfRun = (ticks, count) => Array.from({length: count}, (_, step) =>
  [step, step + 1].map((edge) => Math.min(edge * ticks / Math.max(summary.ticks, 1), 1)));
