// Draws the summary that the page holds. Users' text only ever becomes text nodes.
'use strict';

const ROW_HEIGHT = 26; // as --row in the style
const DRAWN_TREE_ROWS = 32;
const NARROWEST_HISTOGRAM = 10; // ticks
const LISTED = {blame: 6, cycles: 8, histograms: 8, heat: 24, table: 20, holds: 4};

// Keys that are zero or empty were left out, to keep the page small.
const summary = {
  caveats: [], metadata: [], cycles: [], blame: [], slowest: [], kinds: [], entities: [], lanes: [], monitors: [],
  heat: [], stuck: [], errors: [], from: 0, until: 0, ticks: 0,
  ...JSON.parse(document.getElementById('summary').textContent),
};

// ---- Text and elements

const wholeFormat = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const partFormat = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const shortFormat = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});

const isNone = (value) => value === undefined || value === null || Number.isNaN(value);
const number = (value) => isNone(value) ? '–' : (Math.abs(value) >= 100 ? wholeFormat : partFormat).format(value);
const short = (value) => value >= 1e6 ? shortFormat.format(value) : number(value);
const percent = (share) => isNone(share) ? '–' : `${(100 * share).toFixed(1)}%`;
const sum = (items, figure) => items.reduce((total, item) => total + (figure(item) ?? 0), 0);
const largest = (items, figure, count) =>
  [...items].sort((a, b) => (figure(b) ?? 0) - (figure(a) ?? 0)).slice(0, count);

// `kind` is a tag, with any classes after dots.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat()) if (child !== undefined && child !== false) node.append(child);
  return node;
}

const having = (node, properties) => Object.assign(node, properties);
const nameCell = (text) => having(element('div.name', text), {title: text});
const breakable = (path) => path.split(/(?<=::)/).flatMap((part) => [part, element('wbr')]);
const more = (total, shown) => total > shown && element('p.soft', `and ${number(total - shown)} more`);

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

// A heading that starts with # is for a column of numbers.
function table(headings, rows) {
  const cell = (tag, column, content) => element(headings[column].startsWith('#') ? `${tag}.number` : tag, content);
  return element('table', element('tr', headings.map((text, column) => cell('th', column, text.replace('#', '')))),
    rows.map((row) => element('tr', row.map((content, column) => cell('td', column, content)))));
}

const bar = (kind, left, width) => styled(element(kind), {left: `${100 * left}%`, width: `${100 * width}%`});
const shareBar = (share, kind = 'div') => element('div.track', bar(kind, 0, Math.min(share, 1)));

// ---- Findings

function holdings({occupancy, objects = 0, holds = []}) {
  const listed = holds.slice(0, LISTED.holds).map((held) => `${held.kind} ${held.id ?? 0}`).join(', ');
  const rest = objects > LISTED.holds ? ` and ${objects - LISTED.holds} more` : '';
  if (objects) return `${number(occupancy ?? objects)}: ${listed}${rest}`;
  if (occupancy === undefined) return 'not recorded';
  return occupancy ? number(occupancy) : 'nothing';
}

function deadlockCard({since = 0, or_earlier: orEarlier, members = []}) {
  return element('div.card.deadlock',
    element('h3', `Deadlock since tick ${number(since)}${orEarlier ? ' or earlier' : ''}`),
    element('p.soft', 'Nothing can release any of these.'),
    table(['Entity', 'Reason', 'Waits for', 'Holds'], members.map((member) =>
      [member.path, member.reason, (member.on ?? []).join(' or '), holdings(member)])));
}

function hangCard() {
  const hung = summary.stuck.filter((journey) => journey.hung);
  const listed = hung.length || summary.caveats[0]?.name !== 'running' ? hung : summary.stuck;
  const holder = (journey) => journey.hops?.findLast((hop) => hop.open)?.path ?? 'no entity';
  const last = summary.last_finish;
  return listed.length > 0 && element(hung.length ? 'div.card.deadlock' : 'div.card',
    element('h3', hung.length ? 'Hang: objects that never ended' : 'The oldest objects that have yet to end'),
    element('p.soft', isNone(last) ? 'No object finished.' : `The last object finished at tick ${number(last)}.`),
    table(['Object', hung.length ? 'Stuck in' : 'In', '#Age'], listed.slice(0, LISTED.blame).map((journey) =>
      [`${journey.kind} ${journey.id ?? 0}`, holder(journey), number(journey.ticks ?? 0)])));
}

const errorCard = () => summary.errors.length > 0 && element('div.card.deadlock',
  element('h3', `Errors that the model logged: ${number(summary.error_count)}`),
  table(['#Tick', 'Entity', 'Message'], summary.errors.map((error) => [number(error.tick ?? 0), error.path, error.text])));

function blameCard() {
  const total = sum(summary.blame, (row) => row.ticks) + (summary.cycle_ticks ?? 0);
  const rows = summary.blame.slice(0, LISTED.blame);
  const card = element('div.card', element('h3', 'Who causes the back-pressure?'));
  if (rows.length) {
    card.append(element('div',
      element('p.lead', element('b', rows[0].path), ` causes ${percent(rows[0].ticks / total)} of blocked time.`),
      table(['End of the chain', '', '#Ticks', '#Share'], rows.map((row, rank) =>
        [row.path, shareBar(row.ticks / total, rank ? 'div' : 'div.worst'), number(row.ticks), percent(row.ticks / total)])),
      more(summary.blame.length, rows.length)));
  } else if (!summary.cycle_ticks) {
    const hasBlocks = summary.cycles.length > 0 || summary.entities.some((entity) => entity.blocked?.length);
    card.append(element('p.lead',
      `None was recorded: ${hasBlocks ? 'no time passed while an entity was blocked' : 'no entity said that it was blocked'}.`));
  }
  if (summary.cycle_ticks) {
    card.append(element('p.soft', `${number(summary.cycle_ticks)} blocked ticks were spent in or behind a wait cycle.`));
  }
  return card;
}

// An older summary has no own times. A median is only good to 1%.
const hasOwnTimes = summary.slowest.some((journey) => journey.hops?.some((hop) => hop.own_ticks));
const overMedian = (hop) => (hop.ticks > 1.01 * hop.median ? hop.ticks - hop.median : 0);
const excess = (hop) => (hasOwnTimes ? hop.excess_ticks ?? 0 : overMedian(hop));
const worstHop = (journey) => largest(journey.hops ?? [], excess, 1).find((hop) => excess(hop) > 0);

function slownessCard() {
  const [journey] = summary.slowest;
  const hop = journey && worstHop(journey);
  const gaps = journey?.unaccounted_ticks ?? 0;
  const kinds = largest(summary.kinds, (kind) => kind.count, LISTED.blame);
  return element('div.card', element('h3', 'Why was it slow?'),
    journey ? element('p.lead', `The slowest ${journey.kind} took ${number(journey.ticks ?? 0)} ticks against a median of ${number(journey.median)}.`,
      hop ? [` It spent ${number(hop.own_ticks ?? hop.ticks)} in `, element('b', hop.path), `, ${number(excess(hop))} more than is usual there.`] : [],
      gaps > (hop?.ticks ?? 0) && ` No entity accounts for ${number(gaps)}.`)
      : element('p.lead', 'No journey was kept.'),
    kinds.length > 0 && table(['Lifetime of', '#Seen', '#Dropped', '#Unfinished', '#p50', '#p99', '#Max'], kinds.map((kind) =>
      [kind.name, ...[kind.count, kind.dropped ?? 0, kind.unfinished ?? 0, kind.lifetime?.p50, kind.lifetime?.p99,
        kind.lifetime && (kind.lifetime.max ?? 0)].map(number)])),
    more(summary.kinds.length, kinds.length));
}

const findings = () => element('div.cards', summary.cycles.slice(0, LISTED.cycles).map(deadlockCard),
  more(summary.cycles.length, LISTED.cycles), hangCard(), errorCard(), blameCard(), slownessCard());

// ---- The slowest journeys

// The hops in order, with a step for each stretch that no entity accounts for.
function stepsOf({begin = 0, ticks = 0, hops = [], pooled_hops: pooled}) {
  const steps = [];
  let covered = begin;
  const coverUntil = (tick) => {
    if (tick > covered) steps.push({path: pooled ? 'in other hops, or in no entity' : 'in no entity', isGap: true, begin: covered, ticks: tick - covered});
  };
  for (const hop of hops) {
    const step = {begin: 0, ticks: 0, hop, ...hop};
    coverUntil(step.begin);
    steps.push(step);
    covered = Math.max(covered, step.begin + step.ticks);
  }
  coverUntil(begin + ticks);
  return steps;
}

function journeyCard(journey) {
  const {begin = 0, ticks = 0} = journey;
  const steps = stepsOf(journey);
  const span = steps.reduce((end, step) => Math.max(end, step.begin + step.ticks - begin), Math.max(ticks, 1));
  const worst = worstHop(journey);
  const rows = steps.map((step) => {
    const left = Math.max(step.begin - begin, 0) / span;
    const kind = step.isGap ? 'div.gap' : step.hop === worst ? 'div.worst' : 'div';
    const median = !isNone(step.median) && styled(element('div.median'), {left: `${100 * Math.min(left + step.median / span, 1)}%`});
    return [step.isGap ? element('i.soft', step.path) : step.path,
      element('div.track', bar(kind, left, step.ticks / span), median), number(step.ticks), number(step.median)];
  });
  return element('div.card',
    element('h3', `${journey.kind} ${journey.id ?? 0}: ${number(ticks)} ticks from tick ${number(begin)}`),
    element('p.soft', `Made by ${journey.creator || 'the root'}. Ticks in no entity: ${number(journey.unaccounted_ticks ?? 0)}.`,
      journey.pooled_hops && ` ${number(journey.pooled_hops)} more hops took ${number(journey.pooled_ticks ?? 0)} ticks.`),
    element('div.hops', table(['Hop', '', '#Ticks', '#Median'], rows)),
    ...advice(journey, begin, ticks));
}

function advice(journey, begin, ticks) {
  const {recording} = document.body.dataset;
  const command = `simtrack open ${recording || 'trace.pftrace'} --object ${journey.id ?? 0}`;
  if (recording) {
    return [element('p.soft', 'To see it in Perfetto:'), element('code', `${command} --from ${begin} --until ${begin + ticks + 1}`)];
  }
  return [element('p.soft', 'To trace just this stretch, run the model again with:'), element('code', journey.trace_options),
    element('p.soft', 'And then:'), element('code', command)];
}

function journeys() {
  const shown = element('div');
  const buttons = summary.slowest.map((journey, rank) => having(
    element('button', nameCell(`${journey.kind} ${journey.id ?? 0}`), element('span.number', number(journey.ticks ?? 0))),
    {onclick: () => choose(rank)}));
  function choose(rank) {
    buttons.forEach((button, other) => button.setAttribute('aria-pressed', other === rank));
    shown.replaceChildren(journeyCard(summary.slowest[rank]));
  }
  choose(0);
  return element('div.journeys', element('div.card.choices', buttons), shown);
}

// ---- Histograms

function histogramCard(title, caption, durations, bins) {
  const {min: least = 0, max: most = 0} = durations;
  // A narrow range gets room around it, so that one or two values show as bars and not as a wall.
  const min = Math.max(least - Math.max(Math.floor((NARROWEST_HISTOGRAM - most + least) / 2), 0), 0);
  const max = Math.max(most, min + NARROWEST_HISTOGRAM);
  const isLogarithmic = max > 40 && max + 1 > 4 * (min + 1);
  const scale = isLogarithmic ? (value) => Math.log(value + 1) : (value) => value;
  const place = (value) => (scale(value) - scale(min)) / (scale(max + 1) - scale(min));
  const tallest = Math.max(...bins.map((bin) => bin[2]));
  const bars = bins.map(([from, to, count]) => having(
    styled(bar('div', place(from), place(to + 1) - place(from)), {height: `${100 * count / tallest}%`}),
    {title: `${number(from)}${to > from ? ` to ${number(to)}` : ''} ticks: ${number(count)}`}));
  return element('div.card', element('h3', breakable(title)),
    element('div.soft', `${caption} · p50 ${number(durations.p50)} · p99 ${number(durations.p99)}`),
    element('div.histogram', bars),
    element('div.axis', element('span', number(min)),
      element('span', `${number(durations.count)} in all${isLogarithmic ? ', log scale' : ''}`), element('span', number(max))));
}

const residenceCard = (row) => histogramCard(row.path, 'residence', row.residence, row.histogram);

function histograms(matches) {
  const kinds = largest(summary.kinds.filter((kind) => kind.histogram && kind.lifetime), (kind) => kind.count, LISTED.histograms / 2);
  const timed = summary.entities.filter((row) => row.histogram && row.residence && matches(row.path));
  const entities = largest(timed, (row) => row.residence.total, LISTED.histograms - kinds.length);
  return element('div.cards.small', kinds.map((kind) => histogramCard(kind.name, 'lifetime', kind.lifetime, kind.histogram)),
    entities.map(residenceCard));
}

// ---- The heat map

const HEAT_PIXELS = 8;
const HEAT_COLOURS = [[244, 246, 250], [166, 198, 235], [240, 190, 90], [176, 42, 32]];

function heatColour(share) {
  const position = Math.min(Math.max(share, 0), 1) * (HEAT_COLOURS.length - 1);
  const step = Math.min(Math.floor(position), HEAT_COLOURS.length - 2);
  return `rgb(${HEAT_COLOURS[step].map((low, i) => Math.round(low + (HEAT_COLOURS[step + 1][i] - low) * (position - step)))})`;
}

// The last column may be only a fraction.
function heatStrip(values, full, columns, describe) {
  const canvas = having(element('canvas'), {width: Math.round(HEAT_PIXELS * columns), height: 1});
  const context = canvas.getContext('2d');
  values.forEach((value, column) => {
    context.fillStyle = heatColour(value / full);
    context.fillRect(HEAT_PIXELS * column, 0, HEAT_PIXELS, 1);
  });
  canvas.onmousemove = (event) => {
    canvas.title = describe(Math.floor(event.offsetX / canvas.clientWidth * columns));
  };
  return canvas;
}

function heatMap(matches) {
  const matching = summary.heat.filter((row) => matches(row.path));
  const rows = matching.slice(0, LISTED.heat);
  const width = summary.heat_column_ticks ?? 1;
  const columns = Math.min(Math.max(summary.ticks / width, 1), 1000);
  const hasPauses = summary.until - summary.from !== summary.ticks;
  const start = hasPauses ? 0 : summary.from;
  const cells = rows.flatMap(({path, occupancy = []}) => {
    const {capacity, max_occupancy: peak = 0, unit = ''} = branches.get(path)?.row ?? {};
    const describe = (column) => `${number(occupancy[column])} ${unit} from tick ${number(start + column * width)}`;
    return [nameCell(path), heatStrip(occupancy, capacity || peak, columns, describe),
      element('div.soft.number', capacity ? `capacity ${short(capacity)}` : `peak ${short(peak)}`)];
  });
  const ramp = Array.from({length: 64}, (_, step) => step);
  const legend = styled(heatStrip(ramp, 63, 64, () => ''), {width: '120px', height: '10px'});
  return element('div.card', element('div.heat', cells,
    element('div.soft', 'empty ', legend, ' full'),
    element('div.axis', element('span', number(start)),
      element('span', hasPauses ? 'recorded ticks, without the pauses' : 'ticks'), element('span', number(start + summary.ticks)))),
  more(matching.length, rows.length));
}

// ---- The tree of entities

const root = {name: '(root)', path: '', children: [], lanes: [], monitors: [], depth: -1, isOpen: true};
const branches = new Map([['', root]]); // parents come first

// Names are joined by ::, and a backslash keeps a colon or a backslash in a name.
function splitLast(path) {
  let at = path.lastIndexOf('::');
  if (!path.includes('\\')) return at < 0 ? ['', path] : [path.slice(0, at), path.slice(at + 2)];
  at = -1;
  for (const match of path.matchAll(/\\[:\\]|::/g)) if (match[0] === '::') at = match.index;
  return [path.slice(0, Math.max(at, 0)), path.slice(at < 0 ? 0 : at + 2).replace(/\\([:\\])/g, '$1')];
}

function branchAt(path) {
  let branch = branches.get(path);
  if (!branch) {
    const [parentPath, lastName] = splitLast(path);
    const parent = branchAt(parentPath);
    branch = {name: lastName, path, parent, children: [], lanes: [], monitors: [], depth: parent.depth + 1};
    parent.children.push(branch);
    branches.set(path, branch);
  }
  branch.order ??= branches.size;
  return branch;
}

const knownTicks = (row) => (row.ticks ?? 0) - (row.unknown_ticks ?? 0);
// A column that adds up shows its subtree's total. Any other ranks by the subtree's highest.
const COLUMNS = [
  {title: 'Blame, subtree', adds: true, own: (_row, branch) => branch.blame},
  {title: 'Blame, own', own: (_row, branch) => branch.blame},
  {title: 'Entered, subtree', adds: true, own: (row) => row.entered},
  {title: 'Entered, own', own: (row) => row.entered},
  {title: 'Held, subtree', adds: true, own: (row) => row.mean_occupancy || undefined},
  {title: 'Held, mean', own: (row) => row.max_occupancy && row.mean_occupancy},
  {title: 'Held, peak', own: (row) => row.max_occupancy},
  {title: 'Time full', isShare: true, own: (row) => row.full_ticks / knownTicks(row)},
  {title: 'Time blocked', isShare: true, own: (row) => row.blocked_ticks / row.ticks},
  {title: 'Residence mean', own: (row) => row.residence?.mean},
  {title: 'Residence p99', own: (row) => row.residence?.p99},
  {title: 'Residence max', own: (row) => row.residence && (row.residence.max ?? 0)},
];
const ownFigure = (column, branch) => column.own(branch.row ?? {}, branch);

function growTree() {
  for (const row of summary.entities) branchAt(row.path).row = row;
  for (const row of summary.blame) branchAt(row.path).blame = row.ticks;
  for (const row of summary.lanes) branchAt(splitLast(row.path)[0]).lanes.push(row);
  for (const row of summary.monitors) branchAt(splitLast(row.path)[0]).monitors.push(row);
  const all = [...branches.values()].reverse();
  for (const column of COLUMNS) {
    const totals = column.totals = new Float64Array(all.length + 1);
    const combine = column.adds ? (a, b) => a + b : Math.max;
    for (const branch of all) {
      const place = branch.order ?? 0;
      totals[place] = combine(totals[place], ownFigure(column, branch) || 0);
      if (branch.parent) totals[branch.parent.order ?? 0] = combine(totals[branch.parent.order ?? 0], totals[place]);
    }
  }
  return all;
}

const durationCells = (durations) =>
  [durations?.mean, durations?.p50, durations?.p99, durations && (durations.max ?? 0)].map(number);

function activityTable(headings, rows, count = LISTED.table) {
  const cells = largest(rows, ([, row]) => row.ticks, count).map(([names, row]) =>
    [...names, percent(row.share), number(row.ticks ?? 0), number((row.duration?.count ?? 0) + (row.instants ?? 0)),
      ...durationCells(row.duration)]);
  return rows.length > 0 && element('div.card',
    table([...headings, '#Share', '#Ticks', '#Count', '#Mean', '#p50', '#p99', '#Max'], cells), more(rows.length, count));
}

const activitiesOf = (lanes, label) =>
  lanes.flatMap((lane) => (lane.activities ?? []).map((row) => [[label(lane.path), row.name], row]));

function monitorTable(rows, label) {
  const cells = rows.slice(0, LISTED.table).map((row) =>
    [label(row.path), row.unit, ...[row.min, row.mean, row.max, row.last].map(number)]);
  return rows.length > 0 && element('div.card', table(['Monitor', 'Unit', '#Min', '#Mean', '#Max', '#Last'], cells),
    more(rows.length, LISTED.table));
}

function detailCards({path, row = {}, lanes, monitors}) {
  const lastName = (full) => splitLast(full)[1];
  const facts = [
    ['Capacity', row.capacity === undefined ? '–' : `${number(row.capacity)} ${row.unit}`],
    ['Entered, exited', `${number(row.entered ?? 0)}, ${number(row.exited ?? 0)}`],
    ['Bytes entered, exited', `${number(row.bytes_entered ?? 0)}, ${number(row.bytes_exited ?? 0)}`],
    ['Objects, bytes out per tick', `${number(row.throughput)}, ${number(row.byte_throughput)}`],
    ['Time empty', percent((row.empty_ticks ?? 0) / knownTicks(row))],
    ...row.unknown_ticks ? [['Ticks with unknown occupancy', number(row.unknown_ticks)]] : [],
    ...row.estimated_residence ? [['Residence, by Little’s law', number(row.estimated_residence)]] : [],
  ];
  return element('div.cards', element('div.card', table([path || root.name, '#'], facts)),
    row.histogram && row.residence && residenceCard(row),
    activityTable(['Blocked for'], (row.blocked ?? []).map((reason) => [[reason.name], reason]), Infinity),
    activityTable(['Lane', 'Activity'], activitiesOf(lanes, lastName), 200), monitorTable(monitors, lastName));
}

// Only the rows in sight are elements, so the size of a model costs little.
function treeView(childrenFirst) {
  const body = element('div');
  const detail = having(element('div'), {id: 'detail'});
  const heads = [element('button.name', 'Entity'), ...COLUMNS.map((column) => element('button.number', column.title))];
  const box = having(element('div.card', element('div.row.head', heads), body), {id: 'tree', onscroll: draw});
  let visible = [];
  let chosen;
  let order = {};

  function rowOf(branch) {
    const toggle = branch === root || !branch.children.length ? element('i') : having(element('button', branch.isOpen ? '▾' : '▸'), {
      ariaLabel: branch.isOpen ? 'Collapse' : 'Expand',
      onclick: (event) => {
        event.stopPropagation();
        branch.isOpen = !branch.isOpen;
        list();
      },
    });
    const label = having(element('div.name', toggle, branch.name), {title: branch.path});
    const cells = COLUMNS.map((column) => {
      const value = column.adds ? column.totals[branch.order ?? 0] || undefined : ownFigure(column, branch);
      return element('div.number', isNone(value) ? '' : (column.isShare ? percent : short)(value));
    });
    styled(label, {paddingLeft: `${4 + 14 * Math.max(branch.depth, 0)}px`});
    return having(element(branch === chosen ? 'div.row.chosen' : 'div.row', label, cells), {
      onclick: () => {
        chosen = branch;
        detail.replaceChildren(detailCards(branch));
        draw();
      },
    });
  }

  function draw() {
    const first = Math.max(Math.min(Math.floor(box.scrollTop / ROW_HEIGHT) - 4, visible.length - DRAWN_TREE_ROWS), 0);
    styled(body, {height: `${visible.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px`});
    body.replaceChildren(...visible.slice(first, first + DRAWN_TREE_ROWS).map(rowOf));
  }

  function list() {
    visible = root.row ? [root] : [];
    const visit = (branch) => {
      if (!branch.isKept) return;
      visible.push(branch);
      if (branch.isOpen) branch.children.forEach(visit);
    };
    root.children.forEach(visit);
    draw();
  }

  function sortBy(head) {
    const totals = COLUMNS[head - 1]?.totals;
    order = {head, sign: order.head === head ? -order.sign : 1};
    const compare = (a, b) => order.sign * ((totals && totals[b.order] - totals[a.order]) || a.order - b.order);
    for (const branch of childrenFirst) branch.children.sort(compare);
    heads.forEach((button, other) => button.setAttribute('aria-pressed', other === head));
    box.scrollTop = 0;
    list();
  }

  // With no filter, the top level and the way to the first-ranked entity are open.
  function filter(matches, isFiltering) {
    for (const branch of childrenFirst) {
      branch.isOpen = isFiltering || branch.depth < 1;
      branch.isKept = matches(branch.path) || branch.children.some((child) => child.isKept);
    }
    for (let branch = root; branch; [branch] = branch.children) branch.isOpen = true;
    box.scrollTop = 0;
    list();
  }

  heads.forEach((button, head) => { button.onclick = () => sortBy(head); });
  sortBy(summary.blame.length ? 1 : 5);
  return {node: element('div', box, detail), filter};
}

// ---- The page

function matcher(text) {
  try {
    const pattern = new RegExp(text, 'i');
    return (path) => pattern.test(path) || path.includes(text);
  } catch {
    return (path) => path.includes(text);
  }
}

function buildPage() {
  const tree = treeView(growTree());
  const [histogramBox, heatBox, activityBox, monitorBox] = Array.from({length: 4}, () => element('div'));
  const hasHistograms = [...summary.kinds, ...summary.entities].some((row) => row.histogram);
  const sections = [
    ['Findings', true, undefined, findings],
    ['Journeys', summary.slowest.length, 'The slowest objects, hop by hop. A black mark shows where a median stay would have ended.', journeys],
    ['Latency', hasHistograms, 'Lifetimes by kind, then the entities where objects spend the most time.', () => histogramBox],
    ['Occupancy', summary.heat.length, 'Mean occupancy over time, for the entities that hold the most.', () => heatBox],
    ['Entities', true, 'Click a heading to sort, or a row for its details.', () => tree.node],
    ['Activities', summary.lanes.some((lane) => lane.activities), 'By lane and name, longest first.', () => activityBox],
    ['Monitors', summary.monitors.length, 'Means are weighted by time.', () => monitorBox],
  ].filter(([, isPresent]) => isPresent);

  const input = having(element('input'), {id: 'filter', type: 'search', placeholder: 'Filter by path or pattern', ariaLabel: 'Filter paths'});
  input.oninput = () => {
    const matches = matcher(input.value);
    const matching = (rows) => rows.filter((row) => matches(row.path));
    tree.filter(matches, input.value !== '');
    histogramBox.replaceChildren(histograms(matches));
    heatBox.replaceChildren(heatMap(matches));
    activityBox.replaceChildren(activityTable(['Lane', 'Activity'], activitiesOf(matching(summary.lanes), String)) || '');
    monitorBox.replaceChildren(monitorTable(matching(summary.monitors), String) || '');
  };
  input.oninput();

  const unit = summary.time_unit.replace(/^cycle$/, 'a cycle').replace(/^.*Hz$/, 'a cycle at $&');
  const model = summary.metadata.find((entry) => entry.name === 'model');
  if (model) document.title += `: ${model.text}`;
  document.body.append(
    element('nav', sections.map(([title]) => having(element('a', title), {href: `#${title.toLowerCase()}`})), input),
    element('main', element('h1', document.title),
      element('p.soft', `${number(summary.ticks)} ticks recorded, from ${number(summary.from)} to ${number(summary.until)}, `,
        `in ${number(summary.entities.length)} entities. Times are in ticks; a tick is ${unit}.`),
      summary.metadata.length > 0 && element('p.soft', summary.metadata.map((entry) => `${entry.name}: ${entry.text}`).join(' · ')),
      summary.caveats.map((caveat) => element('p.note', caveat.text)),
      sections.map(([title, , caption, content]) => having(
        element('section', element('h2', title), caption && element('p.soft', caption), content()), {id: title.toLowerCase()}))));
}

buildPage();
