// Draws boxes and arrows. A box is {name, caption, title, classes, heat, key, open}; an arrow is
// {from, to, weight, label, title}, with the indexes of two boxes. One of no weight is dashed.
import {clamp, highest, ranked} from './data.js';
import {having, keyed, shape, styled} from './elements.js';
import {placeInGrid} from './placement.js';

const BOX = {height: 44, leastWidth: 84, mostWidth: 170, padding: 18};
const GAP = {x: 64, y: 50};
const MARGIN = 26;
const LEAST_SCALE = 0.6;
const MOST_LABELS = 80;
const BENDS = [0, 40, -40, 70, -70, 110, -110, 160, -160];
const CURVE_STEPS = 60;
const LANE = 7; // how far apart from the middle two opposite arrows run

const textRuler = document.createElement('canvas').getContext('2d');
textRuler.font = '600 13px system-ui, sans-serif';
const textWidth = (text) => textRuler.measureText(text).width;

function cutToFit(text, width) {
  if (textWidth(text) <= width) return text;
  const letters = [...text].slice(0, 40);
  while (letters.length && textWidth(`${letters.join('')}…`) > width) letters.pop();
  return `${letters.join('')}…`;
}

// The points of a curve from one box's edge to the other's, bent so as to pass no third box if it can.
function route(grid, from, to, offset) {
  const [a, b] = [grid.centres[from], grid.centres[to]];
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  const normal = [(b[1] - a[1]) / length, (a[0] - b[0]) / length];
  let best;
  for (const bend of BENDS) {
    const points = Array.from({length: 2 * CURVE_STEPS + 1}, (_, step) => {
      const along = step / (2 * CURVE_STEPS);
      return a.map((start, axis) => start + (b[axis] - start) * along + normal[axis] * (offset + 4 * bend * along * (1 - along)));
    }).filter((point) => ![from, to].includes(grid.boxAt(point)));
    const crossed = points.filter((point) => grid.boxAt(point) !== undefined).length;
    if (!best || crossed < best.crossed) best = {points, crossed, normal};
    if (!crossed) break;
  }
  return best;
}

function drawArrow({weight, title}, {points}, heaviest) {
  const thickness = weight ? 1.2 + 5 * weight / heaviest : 1;
  const size = 6 + thickness;
  const tip = points.at(-1);
  const shaft = points.filter((point) => Math.hypot(point[0] - tip[0], point[1] - tip[1]) >= size);
  const base = shaft.at(-1) ?? points[0];
  const length = Math.hypot(tip[0] - base[0], tip[1] - base[1]) || 1;
  const [x, y] = tip.map((value, axis) => (value - base[axis]) / length * size / 2);
  const spell = (point) => point.map((value) => value.toFixed(1));
  return shape('g', {class: weight ? 'arrow' : 'arrow idle'}, shape('title', {}, title),
    shape('polyline', {points: [...shaft.filter((_, step) => step % 4 === 0), base].map(spell).join(' '), 'stroke-width': thickness}),
    shape('polygon', {points: [tip, [base[0] - y, base[1] + x], [base[0] + y, base[1] - x]].map(spell).join(' ')}));
}

// Beside its arrow, where no other label is and the fewest other arrows pass.
function drawLabel(text, {points, normal}, others, taken) {
  const reach = textWidth(text) * 0.4;
  const spots = [0.5, 0.35, 0.65, 0.22, 0.78, 0.12].map((along) => points[Math.floor(along * points.length)])
    .map(([x, y]) => [x + normal[0] * (reach + 7), y + normal[1] * 11, reach]);
  const covers = ([x, y], other) => Math.abs(other[0] - x) < reach + other[2] + 4 && Math.abs(other[1] - y) < 12;
  const passes = ([x, y], other) => other.points.some((point) => (point[0] - x) ** 2 + (point[1] - y) ** 2 < (reach + 14) ** 2);
  const [spot] = ranked(spots, (place) => -3 * taken.filter((other) => covers(place, other)).length - others.filter((other) => passes(place, other)).length);
  taken.push(spot);
  return shape('text', {class: 'count', x: spot[0], y: spot[1] + 4}, text);
}

function drawBox({name, caption, title, classes, heat, key, open}, [x, y], width) {
  const outline = {x: -width / 2, y: -BOX.height / 2, width, height: BOX.height, rx: 5};
  const node = shape('g', {class: ['box', ...classes].join(' '), transform: `translate(${x},${y})`, tabindex: 0, role: 'button', 'aria-label': title},
    shape('title', {}, title),
    classes.includes('group') && shape('rect', {...outline, class: 'face', transform: 'translate(3,3)'}),
    shape('rect', {...outline, class: 'face'}), shape('rect', {...outline, class: 'blame', opacity: heat}),
    shape('text', {class: 'title', y: caption ? -3 : 5}, cutToFit(name, width - BOX.padding / 2)),
    caption && shape('text', {class: 'caption', y: 13}, caption));
  return keyed(having(node, {
    onclick: () => open(node),
    onkeydown: (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      open(node);
    },
  }), key);
}

function layOut(boxes, arrows, room) {
  const width = clamp(highest(boxes, (box) => textWidth(box.name)) + BOX.padding, BOX.leastWidth, BOX.mostWidth);
  const cells = placeInGrid(boxes.length, arrows.map((arrow) => [arrow.from, arrow.to]), Math.max(Math.floor(room / 0.75 / (width + GAP.x)), 2));
  // Arrows that do not join neighbours cross one another, and need more room for their labels.
  const crossing = arrows.filter(({from, to}) => Math.hypot(cells[from][0] - cells[to][0], cells[from][1] - cells[to][1]) > 1).length;
  const spread = Math.min(1 + crossing / boxes.length * 1.5, 3);
  const pitch = [clamp(room / highest(cells, (cell) => cell[0] + 1), width + GAP.x, width + spread * GAP.x), BOX.height + spread * GAP.y];
  const cellKey = (column, row) => column * 4096 + row;
  const boxInCell = new Map(cells.map((cell, index) => [cellKey(...cell), index]));
  function boxAt([x, y]) {
    const [column, row] = [Math.round(x / pitch[0]), Math.round(y / pitch[1])];
    const isNear = Math.abs(x - column * pitch[0]) < width / 2 + 5 && Math.abs(y - row * pitch[1]) < BOX.height / 2 + 5;
    return isNear ? boxInCell.get(cellKey(column, row)) : undefined;
  }
  return {width, boxAt, centres: cells.map((cell) => cell.map((value, axis) => value * pitch[axis]))};
}

// `room` is the width that the picture should keep to. A wider one shrinks, and then scrolls.
export function drawGraph(boxes, arrows, room) {
  const grid = layOut(boxes, arrows, room);
  const pairs = new Set(arrows.map(({from, to}) => `${from} ${to}`));
  const routes = arrows.map(({from, to}) => route(grid, from, to, pairs.has(`${to} ${from}`) ? LANE : 0));
  const corners = grid.centres.flatMap(([x, y]) => [-1, 1].map((side) => [x + side * grid.width / 2, y + side * BOX.height / 2]));
  const extent = [...corners, ...routes.flatMap((curve) => curve.points)];
  const [left, top] = [0, 1].map((axis) => -highest(extent, (point) => -point[axis]) - MARGIN);
  const [width, height] = [left, top].map((start, axis) => highest(extent, (point) => point[axis]) + MARGIN - start);
  const heaviest = highest(arrows, (arrow) => arrow.weight);
  const busyRoutes = routes.filter((_, index) => arrows[index].weight);
  const taken = [];
  return styled(shape('svg', {class: 'graph', viewBox: `${left} ${top} ${width} ${height}`},
    arrows.map((arrow, index) => drawArrow(arrow, routes[index], heaviest)).reverse(),
    boxes.map((box, index) => drawBox(box, grid.centres[index], grid.width)),
    busyRoutes.length <= MOST_LABELS && arrows.map((arrow, index) =>
      arrow.weight && drawLabel(arrow.label, routes[index], busyRoutes.filter((other) => other !== routes[index]), taken))),
  {'max-width': `${width}px`, 'min-width': `${LEAST_SCALE * width}px`});
}
