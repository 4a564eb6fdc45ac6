// Bars, histograms, lines and the heat map.
'use strict';

const assert = require('assert/strict');
const {runCases} = require('./browser.js');
const {journey, pageOfEvents, times} = require('./pages.js');

// 1,000 stays of 2 ticks, 50 of 5 and one of 12.
const SKEWED = times(1051, (index) => journey(index + 1, 'read', 20 * index, ['bank', index < 1000 ? 2 : index < 1050 ? 5 : 12]));

// The widths of a bar's segments, in percent.
const segments = (page, selector) => page.run((wanted) => [...document.querySelectorAll(wanted)].map((stack) =>
  [...stack.children].map((part) => Math.round(100 * part.offsetWidth / stack.offsetWidth))), selector);

runCases({
  async the_breakdown_stacks_to_the_mean_and_regroups(page) {
    await page.open(pageOfEvents([
      times(99, (index) => journey(index + 1, 'read size=small', 0, ['chip::a::queue', 10], ['chip::a::bank', 20], ['chip::b::queue', 10])),
      journey(100, 'read size=large', 0, ['chip::a::queue', 10], ['chip::a::bank', 20], ['chip::b::queue', 1010])], '--stats-by', 'size'));
    assert.deepEqual(await page.texts('.bars b'), ['50 ns', '1.04 us']);
    assert.deepEqual(await page.rows('#breakdown table'),
      ['chip::b::queue|20 ns|40.0%|1.01 us|97.1%', 'chip::a::bank|20 ns|40.0%|20 ns|1.9%', 'chip::a::queue|10 ns|20.0%|10 ns|1.0%']);
    assert.deepEqual(await segments(page, '.bars .stack'), [[40, 40, 20], [97, 2, 1]]);
    assert.deepEqual(await page.rows('.classes'), ['large||1|1.04 us|1.04 us|chip::b::queue|97.1%', 'small||99|40 ns|40 ns|chip::a::bank|50.0%']);
    await page.click('#breakdown button', 'Level 2');
    assert.deepEqual(await page.rows('#breakdown table'), ['chip::a|30 ns|60.0%|30 ns|2.9%', 'chip::b|20 ns|40.0%|1.01 us|97.1%']);
    await page.click('#breakdown button', 'Last name');
    assert.equal((await page.rows('#breakdown table'))[0], 'every queue|30 ns|60.0%|1.02 us|98.1%');
  },

  async a_histogram_has_both_axes_and_tells_1_from_50(page) {
    await page.open(pageOfEvents(SKEWED));
    const first = '#latency > .live:first-of-type';
    assert.deepEqual(await page.texts(`${first} .level`), ['1', '3', '10', '30', '100', '300', '1,000']);
    assert.deepEqual(await page.texts(`${first} .axis span`), ['2 ns', '4 ns', '6 ns', '8 ns', '10 ns', '12 ns']);
    const [fifty, one] = [await page.box(`${first} .bin:nth-last-child(2)`), await page.box(`${first} .bin:last-child`)];
    assert.ok(one.height > 5 && fifty.height > 4 * one.height);
    assert.ok(Math.abs(one.top - (await page.box(`${first} .level`, '1')).top) < 2);
    const label = await page.box(`${first} .axis span`, '12 ns');
    assert.ok(Math.abs(one.left + one.width / 2 - label.left - label.width / 2) < 2);
  },

  async a_histogram_says_how_many_lie_above(page) {
    await page.open(pageOfEvents(SKEWED));
    assert.equal(await page.text('.readout'), '5 ns: 50. Above: 1 (0.1%).');
    await page.click('.bin');
    assert.equal(await page.text('.readout'), '2 ns: 1,000. Above: 51 (4.9%).');
    await page.press('End');
    assert.equal(await page.text('.readout'), '12 ns: 1. Above: 0 (0.0%).');
    await page.press('Tab', 'Enter');
    assert.deepEqual(await page.rows('#latency'), ['2 ns|1,000|51|4.9%', '5 ns|50|1|0.1%', '12 ns|1|0|0.0%']);
  },

  async the_slowest_kind_has_a_histogram_and_the_rest_can_be_opened(page) {
    await page.open(pageOfEvents([times(18, (index) => journey(index + 1, `kind${index % 9}`, 0, ['bank', 1 + index % 9])), journey(19, 'rare', 0, ['bank', 90])]));
    assert.deepEqual(await page.texts('#latency h3'), ['rare', 'kind8', 'kind7', 'kind6', 'kind5', 'kind4', 'bank']);
    await page.click('#latency button', 'Show 4 more');
    assert.deepEqual((await page.texts('#latency h3')).slice(6), ['kind3', 'kind2', 'kind1', 'kind0', 'bank']);
    assert.equal(await page.run(() => document.activeElement.textContent), 'Show fewer');
    await page.press('Enter');
    assert.equal((await page.texts('#latency h3')).length, 7);
  },

  async the_heat_map_has_a_time_axis_and_shows_its_numbers(page) {
    await page.open(pageOfEvents(['0 queue capacity 4', '0 queue occupancy 1', '0 port occupancy 1', '400 queue occupancy 4', '400 port occupancy 0', '800 (root) time']));
    assert.deepEqual(await page.texts('.heat .axis span'), ['0', ...times(8, (step) => `${step + 1}00 ns`)]);
    assert.deepEqual(await page.texts('.heat > div:not(.heading) .number'), ['4', '2.5', '4', '0', '0.5', 'peak 1']);
    await page.point('.strip', '', 0.25 + 0.005);
    assert.deepEqual(await page.texts('.heat .when, .heat .reading'), ['From 192 ns', '1', '1']);
    const [early, late] = await page.run(() => [10, 300].map((x) => [...find('.strip canvas').getContext('2d').getImageData(x, 0, 1, 1).data]));
    assert.ok(early[3] < 128);
    assert.deepEqual(late, [200, 50, 35, 255]);
  },

  async figures_over_time_allow_for_a_short_last_interval(page) {
    await page.open(pageOfEvents([times(25, (index) => journey(index + 1, 'read', 10 * index, ['bank', index < 10 ? 2 : 8])),
      '100 cpu block on=bank', '200 bank block on=cpu', '250 (root) time'], '--stats-interval', '100'));
    const readings = async (title) => {
      const found = [];
      for (const across of [0.2, 0.6, 0.9]) {
        await page.point(`#series .area[aria-label^="${title}"]`, '', across);
        found.push((await page.rows('#series .card', title)).map((row) => row.split('|').slice(0, 2).join(' ')).join(', '));
      }
      return found;
    };
    assert.deepEqual(await readings('Mean latency'), ['read 2 ns', 'read 8 ns', 'read 8 ns']);
    assert.deepEqual(await readings('Objects finished'), times(3, () => 'read 100M/s'));
    assert.deepEqual(await readings('Blame'), [[0, 0], [0, 1], [2, 0]].map(([cycle, bank]) => `in or behind a wait cycle ${cycle}, bank ${bank}`));
    assert.equal(await page.run(() => find('#series path').getAttribute('d').replace(/\.\d+/g, '')), 'M200,75h0L600,0L900,0');
  },
});
