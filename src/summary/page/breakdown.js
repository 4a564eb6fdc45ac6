// Where each kind of object spends its life, as stacked bars.
import {ancestorAt} from './branches.js';
import {highest, ranked, sum, summary} from './data.js';
import {card, chooser, colourOf, element, fraction, hint, live, paged, pagedTable, stackedBar, styled, swatch, table} from './elements.js';
import {number, percent, time} from './format.js';
import {pathLink} from './links.js';
import {setting} from './settings.js';

const COLOURED_PARTS = 8;
const NO_ENTITY = '';

export const timedKinds = ranked(summary.kinds.filter((kind) => kind.breakdown && kind.lifetime?.total), (kind) => kind.lifetime.total);

// A grouping gives the part that an entity's time goes to. Levels that make no difference are left out.
function listGroupings() {
  const places = [...new Set(timedKinds.flatMap((kind) => kind.breakdown.map((row) => row.branch)))].filter((branch) => branch.parent);
  const groupings = [];
  for (let depth = 1, before = 1; depth <= highest(places, (branch) => branch.depth); depth++) {
    const count = new Set(places.map((branch) => ancestorAt(branch, depth))).size;
    if (count > before && count < places.length) {
      groupings.push({id: `level${depth}`, title: `Level ${depth}`, partOf: (branch) => ancestorAt(branch, depth).path});
    }
    before = count;
  }
  groupings.push({id: 'entity', title: 'Entity', partOf: (branch) => branch.path});
  if (new Set(places.map((branch) => branch.name)).size < places.length) {
    groupings.push({id: 'name', title: 'Last name', partOf: (branch) => branch.name, isByName: true});
  }
  return groupings;
}

// A map from each part to its share of the time.
function sharesBy({partOf}, rows = []) {
  const total = sum(rows, (row) => row.ticks);
  const shares = new Map();
  for (const {path, branch, ticks} of rows.filter((row) => row.ticks)) {
    const part = path === NO_ENTITY ? NO_ENTITY : partOf(branch);
    shares.set(part, (shares.get(part) ?? 0) + ticks / total);
  }
  return shares;
}

// The finest in which a few parts hold most of the time.
function mostTelling(groupings) {
  const covered = (grouping) => sum(Float64Array.from(sharesBy(grouping, timedKinds[0].breakdown).values()).sort().slice(-COLOURED_PARTS), Number);
  return groupings.findLast((grouping) => !grouping.isByName && covered(grouping) >= 0.75) ?? groupings[0];
}

// A part keeps the colour that it had in the kinds before, if that is free. `earlier` has those, by rank.
function colourParts(parts, earlier) {
  const ranks = new Map();
  const isFree = (rank) => rank !== undefined && ![...ranks.values()].includes(rank);
  for (const part of parts) if (isFree(earlier.get(part))) ranks.set(part, earlier.get(part));
  for (const part of parts) if (!ranks.has(part)) ranks.set(part, [...Array(COLOURED_PARTS).keys()].find(isFree));
  for (const [part, rank] of ranks) if (!earlier.has(part)) earlier.set(part, rank);
  return new Map(parts.map((part) => [part, part === NO_ENTITY ? 'var(--hatched)' : colourOf(ranks.get(part))]));
}

// Gives a kind's largest parts their colours. The slowest 1% has half a say, as in the terminal.
function paletteFor(grouping, mean, tail, earlier) {
  const parts = ranked(new Set([...mean.keys(), ...tail.keys()]), (part) => Math.max(mean.get(part) ?? 0, (tail.get(part) ?? 0) / 2));
  const colours = colourParts(parts.slice(0, COLOURED_PARTS), earlier);
  const nameOf = (part) => part === NO_ENTITY ? 'in no entity' : grouping.isByName ? `every ${part}` : part;
  const labelOf = (part) => element('span.part', swatch(colours.get(part) ?? 'var(--rest)'),
    element('span', part === NO_ENTITY || grouping.isByName ? nameOf(part) : pathLink(part)));
  function barOf(shares) {
    const segments = [...colours].map(([part, colour]) => [shares.get(part) ?? 0, colour, nameOf(part)]);
    segments.push([sum([...shares], ([part, share]) => colours.has(part) ? 0 : share), 'var(--rest)', 'all the rest']);
    return stackedBar(segments.map(([share, colour, name]) => [share, colour, `${name}: ${percent(share)}`]));
  }
  return {parts, labelOf, barOf};
}

function classTable(kind, classes, grouping, {labelOf, barOf}) {
  const longest = highest(classes, (row) => row.lifetime?.mean);
  return [element('h4', `By “${summary.classed_by}”, slowest first`), element('div.classes',
    pagedTable(`classes.${kind.name}`, classes, 8, ['Value', '', '#Count', '#Mean', '#p99', 'Largest part', '#Share'], ({value, lifetime = {}, breakdown}) => {
      const shares = sharesBy(grouping, breakdown);
      const [[part, share] = []] = ranked(shares, (entry) => entry[1]);
      return [value, styled(barOf(shares), {width: fraction(longest && lifetime.mean / longest)}), number(lifetime.count),
        time(lifetime.mean), time(lifetime.p99), part !== undefined && labelOf(part), percent(share)];
    }))];
}

function breakdownCard(kind, grouping, earlierColours) {
  const [mean, tail] = [kind.breakdown, kind.tail_breakdown].map((rows) => sharesBy(grouping, rows));
  const palette = paletteFor(grouping, mean, tail, earlierColours);
  const tailMean = kind.tail_count && sum(kind.tail_breakdown ?? [], (row) => row.ticks) / kind.tail_count;
  const cells = (share, whole) => [time(whole && share * whole), percent(whole && share)];
  const rowOf = (label, parts) => [label,
    ...cells(sum(parts, (part) => mean.get(part)), kind.lifetime.mean), ...cells(sum(parts, (part) => tail.get(part)), tailMean)];
  const classes = ranked(summary.classes.filter((row) => row.kind === kind.name), (row) => row.lifetime?.mean);
  const node = card(kind.name,
    element('div.bars',
      element('span', `Mean of ${number(kind.lifetime.count)}`), element('b.number', time(kind.lifetime.mean)), palette.barOf(mean),
      tailMean && [element('span', `Slowest 1% (${number(kind.tail_count)})`), element('b.number', time(tailMean)), palette.barOf(tail)]),
    paged(`parts.${kind.name}`, palette.parts, COLOURED_PARTS, (shown) => {
      const rest = palette.parts.slice(shown.length);
      const rows = shown.map((part) => rowOf(palette.labelOf(part), [part]));
      if (rest.length) rows.push(rowOf(element('span.part', swatch('var(--rest)'), `the other ${number(rest.length)}`), rest));
      return table(['Time in', '#Mean', '#', '#Slowest 1%', '#'], rows);
    }),
    classes.length > 0 && classTable(kind, classes, grouping, palette));
  node.classList.toggle('wide', classes.length > 0);
  return node;
}

export function breakdownSection() {
  const groupings = listGroupings();
  const usual = mostTelling(groupings);
  const chosen = () => groupings.find((grouping) => grouping.id === setting('parts')) ?? usual;
  return [
    hint('Where an object spends its life. Each moment goes to the entity that it, or a child of it, entered last.'),
    groupings.length > 1 && element('div.controls', element('span.soft', 'Group by'),
      chooser('div.segments', 'parts', groupings.map(({id, title}) => [id, title]), () => chosen().id)),
    paged('breakdowns', timedKinds, 4, (kinds) => live(() => {
      const colours = new Map();
      return element('div.cards', kinds.map((kind) => breakdownCard(kind, chosen(), colours)));
    })),
  ];
}
