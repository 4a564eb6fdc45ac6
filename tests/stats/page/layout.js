// Narrow screens, the two themes, and very small and very large models.
'use strict';

const assert = require('assert/strict');
const {runCases} = require('./browser.js');
const {pageOfEvents, pageOfModel, pageOfSample} = require('./pages.js');

const MODELS = ['mesh', 'cpu', 'ring'].map((name) => pageOfModel(name, '--stats-interval', '100', '--stats-by', 'creator'));

// The page's lightness, from 0 to 1, and the least contrast of its text with a card, as WCAG defines them.
const colours = (page) => page.run(() => {
  const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((total, part, place) => total + part * [0.2126, 0.7152, 0.0722][place], 0);
  const card = luminance(getComputedStyle(find('.card')).backgroundColor);
  const inks = new Set([...document.querySelectorAll('main :not(svg *)')].map((node) => luminance(getComputedStyle(node).color)));
  return {isDark: card < 0.1, isLegible: [...inks].every((ink) => (Math.max(ink, card) + 0.05) / (Math.min(ink, card) + 0.05) >= 4.5)};
});

runCases({
  async every_model_fits_and_its_names_can_be_read(page) {
    for (const model of MODELS) {
      for (const width of [390, 1024]) {
        await page.open(model, {width});
        assert.deepEqual(await page.run(() => ({
          overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
          squeezed: [...document.querySelectorAll('main a')]
            .filter((link) => new Set([...link.getClientRects()].map((line) => line.top)).size > link.textContent.split('::').length)
            .map((link) => link.textContent),
          collisions: [...document.querySelectorAll('.axis span + span')]
            .filter((label) => label.getBoundingClientRect().left < label.previousSibling.getBoundingClientRect().right).map((label) => label.textContent),
          nonsense: find('main').textContent.match(/NaN|undefined|Infinity|\[object/),
        })), {overflow: 0, squeezed: [], collisions: [], nonsense: null}, `${model} at ${width}`);
      }
    }
  },

  async names_stay_put_while_figures_scroll(page) {
    for (const [width, box, name] of [[1024, '#tree', '.rows .name'], [390, '#tree', '.rows .name'], [390, '#tables .scrolls', '#tables td']]) {
      await page.open(MODELS[0], {width});
      const {left} = await page.box(name);
      await page.wheel(name, 2000, 0);
      await page.until((wanted) => find(wanted).scrollLeft > 100, box);
      assert.equal((await page.box(name)).left, left);
    }
  },

  async the_theme_follows_the_system_and_then_the_reader(page) {
    await page.open(MODELS[2], {theme: 'dark'});
    assert.deepEqual(await colours(page), {isDark: true, isLegible: true});
    await page.click('nav button', 'Light');
    assert.deepEqual(await colours(page), {isDark: false, isLegible: true});
    await page.open(MODELS[2], {theme: 'light'});
    assert.equal((await colours(page)).isDark, false);
  },

  async an_empty_run_and_a_stale_address_still_show(page) {
    await page.open(pageOfEvents(['0 (root) time']));
    assert.equal(await page.text('#ranking'), 'No entity was recorded.');
    await page.open(`${MODELS[2]}#entity=gone&scope=gone&sort=gone&slowest=99&parts=gone&open=x&more.blame=-1&section=gone`);
    assert.deepEqual(await page.texts('.trail [aria-current], #details:not([hidden]), #journeys [aria-pressed=true] .name'), ['ring', 'write 32']);
  },

  async a_hundred_thousand_entities_need_few_elements(page) {
    await page.open(pageOfSample('wide'));
    await page.click('.head button', 'Residence max');
    assert.deepEqual((await page.texts('.rows .name span:last-child')).slice(0, 4), ['top', 'farm', 'rack54', 'slot54321']);
    await page.click('.head button', 'Entity');
    await page.click('#filter');
    await page.press('.');
    await page.click('.rows .name span', 'top');
    await page.press('End');
    assert.equal(await page.run(() => document.activeElement.ariaRowIndex), '100107');
    assert.ok(await page.run(() => document.querySelectorAll('*').length) < 5000);
  },
});
