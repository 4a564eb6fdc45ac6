// The figures of the tree of entities.
import {branches, overSubtrees} from './branches.js';
import {knownTicks, longestOpenStay, sum} from './data.js';
import {bandwidth, longestTime, percent, rate, short, time} from './format.js';

// Each of these gives a branch's own figure, or undefined or NaN.
const ofRow = (figure) => (branch) => branch.row && figure(branch.row);
const inUnit = (unit, key) => ofRow((row) => row.unit === unit && row.max_occupancy ? row[key] : undefined);
export const rowFigure = (key) => ofRow((row) => row[key]);
export const meanHeld = (unit) => inUnit(unit, 'mean_occupancy');
const shareOf = (key, ticksOf = (row) => row.ticks) => ofRow((row) => row[key] / ticksOf(row));
const longestStay = (row) => Math.max(row.residence?.max ?? 0, longestOpenStay(row)) || (row.residence && 0);

// A column that `adds` shows its subtree's total. Bytes and objects never share one.
const heldColumns = (unit, title) => [
  {id: `${unit}-subtree`, title: `${title}, subtree`, adds: true, own: meanHeld(unit), format: short},
  {id: `${unit}-mean`, title: `${title}, mean`, own: meanHeld(unit), format: short},
  {id: `${unit}-peak`, title: `${title}, peak`, own: inUnit(unit, 'max_occupancy'), format: short},
];

export const COLUMNS = [
  {id: 'blame-subtree', title: 'Blame, subtree', adds: true, own: (branch) => branch.blame, format: time},
  {id: 'blame', title: 'Blame, own', own: (branch) => branch.blame, format: time},
  {id: 'entered-subtree', title: 'Entered, subtree', adds: true, own: rowFigure('entered'), format: short},
  {id: 'entered', title: 'Entered, own', own: rowFigure('entered'), format: short},
  {
    id: 'residence', title: 'Residence mean', own: ofRow((row) => row.residence?.mean ?? row.estimated_residence), format: time,
    describe: (row) => row.residence ? time(row.residence.mean) : `~${time(row.estimated_residence)}`,
  },
  {id: 'p99', title: 'Residence p99', own: ofRow((row) => row.residence?.p99), format: time},
  {id: 'max', title: 'Residence max', own: ofRow(longestStay), format: time, describe: (row) => longestTime(row.residence, longestOpenStay(row))},
  {id: 'full', title: 'Time full', own: shareOf('full_ticks', knownTicks), format: percent},
  {id: 'blocked', title: 'Time blocked', own: shareOf('blocked_ticks'), format: percent},
  {id: 'starved', title: 'Time starved', own: shareOf('starved_ticks'), format: percent},
  ...heldColumns('objects', 'Objects held'),
  ...heldColumns('bytes', 'Bytes held'),
  {id: 'rate', title: 'Exits', own: ofRow((row) => row.throughput || undefined), format: rate},
  {id: 'bandwidth', title: 'Bytes out', own: ofRow((row) => row.byte_throughput || undefined), format: bandwidth},
  {id: 'busy-subtree', title: 'Activity, subtree', adds: true, own: (branch) => branch.lanes && sum(branch.lanes, (lane) => lane.ticks), format: time},
  {id: 'dropped', title: 'Dropped', own: rowFigure('dropped'), format: short},
].filter((column) => branches.some((branch) => Number.isFinite(column.own(branch))));

// What a branch's cell stands for.
export function figureIn(column, branch) {
  if (!column.adds) return column.own(branch);
  column.totals ??= overSubtrees(column.own);
  return column.totals[branch.place] || undefined;
}

export function textIn(column, branch) {
  const figure = figureIn(column, branch);
  return Number.isFinite(figure) ? column.describe?.(branch.row) ?? column.format(figure) : '';
}
