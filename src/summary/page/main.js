// Puts the page together.
import {breakdownSection, timedKinds} from './breakdown.js';
import {summary, verdicts} from './data.js';
import {detailsPanel} from './details.js';
import {button, element, having, hint} from './elements.js';
import {filterBox} from './filter.js';
import {findingsSection} from './findings.js';
import {counted, duration, moment, tickSeconds} from './format.js';
import {heatSection} from './heat.js';
import {hasHistograms, latencySection} from './histograms.js';
import {isAnythingStuck, slowestSection, stuckSection} from './journeys.js';
import {link} from './links.js';
import {seriesSection} from './series.js';
import {change, follow, setting, showSection} from './settings.js';
import {TABLES, channelSection, tablesSection} from './tables.js';
import {topologySection} from './topology.js';
import {scrollToRanking, treeSection} from './tree.js';

// Each is an id, a title, whether the run has it, and what draws it.
const SECTIONS = [
  ['findings', 'Findings', true, findingsSection],
  ['stuck', 'Stuck', isAnythingStuck && summary.stuck.length, stuckSection],
  ['channels', 'Channels', verdicts.channels.length, channelSection],
  ['breakdown', 'Breakdown', timedKinds.length, breakdownSection],
  ['topology', 'Topology', summary.traffic.length + summary.blame.length + summary.cycles.length, topologySection],
  ['journeys', 'Journeys', summary.slowest.length, slowestSection],
  ['stuck', 'In flight', !isAnythingStuck && summary.stuck.length, stuckSection],
  ['latency', 'Latency', hasHistograms, latencySection],
  ['series', 'Over time', summary.series.length && summary.interval_starts.length, seriesSection],
  ['occupancy', 'Occupancy', summary.heat.length, heatSection],
  ['entities', 'Entities', true, treeSection],
  ['tables', 'Tables', TABLES.length, tablesSection],
].filter(([, , isPresent]) => isPresent);

// The theme is the system's until the reader chooses.
function themeButton() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const isDark = () => setting('theme') ? setting('theme') === 'dark' : system.matches;
  const node = button('button.plain', 'theme', '', () => change({theme: isDark() ? 'light' : 'dark'}));
  system.onchange = () => {
    document.documentElement.classList.toggle('dark', isDark());
    node.textContent = isDark() ? 'Light' : 'Dark';
  };
  return follow(having(node, {title: 'Change the theme'}), system.onchange);
}

function pageHeading() {
  const unit = summary.time_unit.replace(/^.*Hz$/, 'a cycle at $&');
  return element('header', element('h1', document.title),
    hint(`${duration(summary.ticks)} recorded, from ${moment(summary.from)} to ${moment(summary.until)}, `,
      `in ${counted(summary.entities.length, 'entity', 'entities')}. `, tickSeconds ? `A tick is ${unit}.` : 'Times are in cycles.'),
    summary.metadata.length > 0 && hint(summary.metadata.map((entry) => `${entry.name}: ${entry.text}`).join(' · ')),
    summary.caveats.map((caveat) => element('p.note', caveat.text)));
}

function buildPage() {
  const model = summary.metadata.find((entry) => entry.name === 'model');
  if (model) document.title += `: ${model.text}`;
  document.body.append(
    element('nav', element('div.sections', SECTIONS.map(([id, title]) => link(title, {section: id}, () => showSection(id)))), filterBox(), themeButton()),
    element('main', pageHeading(), SECTIONS.map(([id, title, , draw]) => having(element('section', element('h2', title), draw()), {id}))));
  document.body.append(detailsPanel());
  scrollToRanking();
  // After a reload or Back, the browser itself returns to where the reader was.
  if (performance.getEntriesByType('navigation')[0]?.type === 'navigate') document.getElementById(setting('section'))?.scrollIntoView();
}

buildPage();
