// Places a graph's nodes in the cells of a grid, each pair about as far apart as it is by links.
// So a mesh comes out as a mesh, a ring as a ring and a pipeline as a line. Nodes are indexes; links are pairs of them.
import {highest, ranked, sum} from './data.js';

const ROUNDS = 100;
const NUDGES = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y]));

const indexes = (count) => Array.from({length: count}, (_, index) => index);
const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

// Between nodes with no route, a little more than the longest route.
function hopCounts(count, links) {
  const neighbours = indexes(count).map(() => []);
  for (const [a, b] of links) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const hops = indexes(count).map((start) => {
    const found = new Map([[start, 0]]);
    for (const [node, steps] of found) for (const next of neighbours[node]) if (!found.has(next)) found.set(next, steps + 1);
    return indexes(count).map((node) => found.get(node));
  });
  const apart = highest(hops, (row) => highest(row, (steps) => steps)) / 2 + 1;
  return hops.map((row) => row.map((steps) => steps ?? apart));
}

// Classical scaling, by power iteration. It gives a start that has no folds.
function roughPoints(hops) {
  const means = hops.map((row) => sum(row, (steps) => steps ** 2) / row.length);
  const mean = sum(means, Number) / means.length;
  const products = hops.map((row, i) => row.map((steps, j) => (means[i] + means[j] - mean - steps ** 2) / 2));
  const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
  const axes = [];
  for (const seed of [1, 2]) {
    let vector = hops.map((_, i) => Math.sin(seed * (i + 1) ** 2));
    let size = 0;
    for (let round = 0; round < ROUNDS; round++) {
      vector = products.map((row) => dot(row, vector));
      for (const earlier of axes) {
        const overlap = dot(vector, earlier.vector);
        vector = vector.map((value, i) => value - overlap * earlier.vector[i]);
      }
      size = Math.sqrt(dot(vector, vector));
      vector = vector.map((value) => value / (size || 1));
    }
    axes.push({vector, scale: Math.sqrt(size)});
  }
  // Nodes with the same neighbours would otherwise lie on one another.
  return hops.map((_, i) => axes.map(({vector, scale}, axis) => vector[i] * scale + Math.sin(3 * i + 2 * axis) / 100));
}

// Stress majorization.
function relax(points, hops) {
  for (let round = 0; round < ROUNDS; round++) {
    points.forEach((point, i) => {
      let [x, y, weights] = [0, 0, 0];
      points.forEach((other, j) => {
        if (i === j) return;
        const weight = 1 / hops[i][j] ** 2;
        const stretch = hops[i][j] / (distance(point, other) || 1);
        x += weight * (other[0] + stretch * (point[0] - other[0]));
        y += weight * (other[1] + stretch * (point[1] - other[1]));
        weights += weight;
      });
      points[i] = [x / weights, y / weights];
    });
  }
  return points;
}

// The mean of values that repeat with this period.
const meanPhase = (values, period) =>
  Math.atan2(...[Math.sin, Math.cos].map((part) => sum(values, (value) => part(2 * Math.PI * value / period)))) * period / (2 * Math.PI);

// Turns, scales and shifts the points so that links run along the grid's lines, one cell long.
function squareUp(points, links) {
  const angle = meanPhase(links.map(([a, b]) => Math.atan2(points[b][1] - points[a][1], points[b][0] - points[a][0])), Math.PI / 2);
  const length = sum(links, ([a, b]) => distance(points[a], points[b])) / links.length;
  const [cos, sin] = [Math.cos(angle) / length, Math.sin(angle) / length];
  const turned = points.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
  const [left, top] = [0, 1].map((axis) => meanPhase(turned.map((point) => point[axis]), 1));
  return turned.map(([x, y]) => [x - left, y - top]);
}

function nearestFreeCells(points) {
  const taken = new Set();
  return points.map((point) => {
    for (let reach = 1; ; reach++) {
      const steps = indexes(2 * reach + 1).map((step) => step - reach);
      const around = steps.flatMap((x) => steps.map((y) => [Math.round(point[0]) + x, Math.round(point[1]) + y]));
      const [cell] = ranked(around.filter((other) => !taken.has(String(other))), (other) => -distance(other, point));
      if (!cell) continue;
      taken.add(String(cell));
      return cell;
    }
  });
}

// Moves each node to a neighbouring cell, or swaps it with the node there, where that lessens the stress.
function shuffle(cells, hops) {
  const stress = (i) => i < 0 ? 0 : cells.reduce((total, cell, j) => i === j ? total : total + (distance(cells[i], cell) / hops[i][j] - 1) ** 2 / hops[i][j], 0);
  for (let round = 0; round < 4; round++) {
    for (const i of indexes(cells.length)) {
      for (const [x, y] of NUDGES) {
        const [from, to] = [cells[i], [cells[i][0] + x, cells[i][1] + y]];
        const other = cells.findIndex((cell) => cell[0] === to[0] && cell[1] === to[1]);
        const put = (mine, theirs) => {
          cells[i] = mine;
          if (other >= 0) cells[other] = theirs;
        };
        const before = stress(i) + stress(other);
        put(to, from);
        if (stress(i) + stress(other) > before - 1e-9) put(from, to);
      }
    }
  }
  return cells;
}

function withoutEmptyLines(cells) {
  const lines = [0, 1].map((axis) => [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b));
  return cells.map((cell) => cell.map((value, axis) => lines[axis].indexOf(value)));
}

// Of the eight ways round, the one that fits, flows to the right and down, and has the nodes most in order.
function orient(cells, links, mostColumns) {
  const ways = [0, 1].flatMap((across) => [1, -1].flatMap((x) => [1, -1].map((y) =>
    withoutEmptyLines(cells.map((cell) => [x * cell[across], y * cell[1 - across]])))));
  return ranked(ways, (way) => {
    const onward = (node) => 2 * way[node][0] + way[node][1];
    const excess = Math.max(highest(way, (cell) => cell[0]) + 1 - mostColumns, 0);
    const order = sum(indexes(way.length), (node) => (node - (way.length - 1) / 2) * onward(node)) / way.length ** 3;
    return order + sum(links, ([a, b]) => onward(b) - onward(a)) - 1e6 * excess;
  })[0];
}

// Returns [column, row] for each node. Those with no link go in rows of their own, below.
export function placeInGrid(count, links, mostColumns) {
  const linked = [...new Set(links.flat())].sort((a, b) => a - b);
  const among = links.map((link) => link.map((node) => linked.indexOf(node)));
  const hops = hopCounts(linked.length, among);
  const cells = links.length ? orient(shuffle(nearestFreeCells(squareUp(relax(roughPoints(hops), hops), among)), hops), among, mostColumns) : [];
  const columns = Math.max(highest(cells, (cell) => cell[0] + 1), Math.min(count - linked.length, mostColumns));
  let next = highest(cells, (cell) => cell[1] + 1) * columns;
  return indexes(count).map((node) => cells[linked.indexOf(node)] ?? [next % columns, Math.floor(next++ / columns)]);
}
