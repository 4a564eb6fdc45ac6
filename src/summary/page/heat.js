// The heat map of occupancy over time.
import {branchByPath} from './branches.js';
import {clamp, hasPauses, highest, sum, summary} from './data.js';
import {element, having, hint, live, paged} from './elements.js';
import {filtered} from './filter.js';
import {duration, moment, number, short} from './format.js';
import {pathLink} from './links.js';
import {addCursor, axis, runLabels, runStart, spansOfRun} from './plots.js';

const COLUMN_PIXELS = 8;
const MOST_COLUMNS = 1000;
// Empty is clear, so that it suits either theme.
const HEAT_COLOURS = [[90, 150, 220, 0], [90, 150, 220, 0.55], [240, 180, 70, 1], [200, 50, 35, 1]];

function heatColour(share) {
  const position = clamp(share || 0, 0, 1) * (HEAT_COLOURS.length - 1);
  const step = Math.min(Math.floor(position), HEAT_COLOURS.length - 2);
  return `rgba(${HEAT_COLOURS[step].map((low, part) => low + (HEAT_COLOURS[step + 1][part] - low) * (position - step))})`;
}

// The last column may be only a fraction.
function heatStrip(values, full, columns) {
  const canvas = having(element('canvas'), {width: Math.round(COLUMN_PIXELS * columns), height: 1});
  const context = canvas.getContext('2d');
  values.forEach((value, column) => {
    context.fillStyle = heatColour(value / full);
    context.fillRect(COLUMN_PIXELS * column, 0, COLUMN_PIXELS, 1);
  });
  return canvas;
}

function heatMap(rows) {
  const width = summary.heat_column_ticks ?? 1;
  const columns = clamp(summary.ticks / width, 1, MOST_COLUMNS);
  const readings = rows.map(() => element('b.number.reading'));
  const heading = element('span.when');
  const ruler = axis(runLabels(innerWidth < 760 ? 4 : 8));
  const map = element('div.heat',
    element('div.heading.soft', heading, element('span.number', 'Mean'), element('span.number', 'Full at')),
    rows.map(({path, occupancy = []}, rank) => {
      const {capacity, max_occupancy: peak = 0, mean_occupancy: mean, unit} = branchByPath.get(path)?.row ?? {};
      return element('div', element('span.path', pathLink(path)),
        element('div.strip', heatStrip(occupancy, capacity || peak, columns), element('div.cursor')), readings[rank],
        element('span.number', short(mean)),
        element('span.number.soft', `${capacity ? '' : 'peak '}${short(capacity || peak)}${unit === 'bytes' ? ' B' : ''}`));
    }),
    element('div', ruler));
  const spans = spansOfRun(width, Math.ceil(columns));
  const totals = spans.map((_, column) => sum(rows, (row) => row.occupancy?.[column]));
  return addCursor(map, {
    key: 'heat', label: 'Time in the heat map', ruler, spans, start: totals.indexOf(highest(totals, Number)),
    show: (column) => {
      rows.forEach((row, rank) => { readings[rank].textContent = short(row.occupancy?.[column]); });
      heading.textContent = hasPauses ? `After ${duration(column * width)}` : `From ${moment(runStart + column * width)}`;
      return `${heading.textContent}: ${readings[0].textContent}`;
    },
  });
}

export function heatSection() {
  const ramp = Array.from({length: 64}, (_, step) => step);
  return [
    hint(`Mean occupancy in steps of ${duration(summary.heat_column_ticks ?? 1)}, for the ${number(summary.heat.length)} that hold the most. `,
      hasPauses && 'The axis counts recorded time, without the pauses. ', 'Point at a time to read its figures. ',
      !summary.series.length && 'With --stats-interval the page also has latency, rates and blame over time.'),
    element('div.card', live(() => filtered(summary.heat, 'entity of the heat map', (rows) => paged('heat', rows, 16, heatMap))),
      element('p.soft.ramp', 'empty', heatStrip(ramp, 63, 64), 'full')),
  ];
}
