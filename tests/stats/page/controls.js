// Links, the tree, the filter, and the state that the address keeps.
'use strict';

const assert = require('assert/strict');
const {runCases} = require('./browser.js');
const {journey, pageOfEvents, pageOfModel, times} = require('./pages.js');

const MESH = pageOfModel('mesh');
// The slowest slot and the quickest lie deep inside, among many others.
const FARM = pageOfEvents(times(400, (index) =>
  journey(index + 1, 'job', 0, [`farm::rack${Math.floor(index / 100)}::shelf::slot${index}`, {237: 90, 312: 1}[index] ?? 5 + index % 7])));

const names = (page) => page.texts('.rows .name span:last-child');
const focusedName = (page) => page.run(() => document.activeElement.closest('.rows .row')?.firstChild.lastChild.textContent);
const sortedBy = (page) => page.run(() => [find('[aria-sort]').textContent, find('[aria-sort]').ariaSort,
  getComputedStyle(find('[aria-sort] button'), '::after').content.at(-2)]);
const isInSight = (page, selector, text) => page.run((...wanted) => {
  const {left, top, height} = find(...wanted).getBoundingClientRect();
  return find(...wanted).contains(document.elementFromPoint(left + 4, top + height / 2));
}, selector, text);

runCases({
  async every_path_is_a_link(page) {
    await page.open(pageOfModel('ring', '--stats-interval', '50'));
    assert.deepEqual(await page.run(() => {
      const walker = document.createTreeWalker(find('main'), NodeFilter.SHOW_TEXT);
      const bare = [];
      while (walker.nextNode()) if (walker.currentNode.data.includes('::') && !walker.currentNode.parentNode.closest('a, code, title')) bare.push(walker.currentNode.data);
      return bare;
    }), []);
    await page.click('#tables a', 'ring::station3::source::state');
    assert.equal(await page.text('#details h2'), 'ring::station3::source');
    await page.click('#details button', 'Show in the tree');
    assert.equal(await focusedName(page), 'source');
    assert.ok(await isInSight(page, '.row[aria-selected=true] .name'));
  },

  async sorting_reveals_the_worst_entity_and_the_direction(page) {
    await page.open(FARM);
    await page.click('.head button', 'Residence p99');
    assert.deepEqual((await names(page)).slice(0, 4), ['farm', 'rack2', 'shelf', 'slot237']);
    assert.deepEqual(await sortedBy(page), ['Residence p99', 'descending', '▼']);
    assert.equal(await page.text('#ranking'), 'By “Residence p99”, highest first: farm::rack2::shelf::slot237, with 90 ns.');
    assert.match(await page.text('.row', 'rack2'), /\(90 ns\)/);
    await page.press('Enter');
    assert.deepEqual((await names(page)).slice(0, 4), ['farm', 'rack3', 'shelf', 'slot312']);
    assert.deepEqual(await sortedBy(page), ['Residence p99', 'ascending', '▲']);
    await page.click('#filter');
    await page.press(...'slot1.$');
    assert.match(await page.text('#ranking'), /slot14, with 5 ns/);
  },

  async details_open_in_sight_and_leave_their_row_in_sight(page) {
    for (const width of [390, 1024]) {
      await page.open(MESH, {width});
      await page.click('nav a', 'Entities');
      await page.click('.rows .row:nth-child(14) .name span:last-child');
      assert.ok(await isInSight(page, '#details h2'));
      assert.ok(await isInSight(page, '#details td', 'Entered'));
      assert.ok(await isInSight(page, '.row[aria-selected=true] .name'));
      await page.press('Escape');
      assert.equal((await page.box('#details')).height, 0);
    }
  },

  async closing_details_returns_to_the_link(page) {
    await page.open(MESH);
    await page.click('.findings a');
    assert.equal(await page.run(() => document.activeElement.id), 'details');
    await page.click('#details button', 'Close');
    assert.equal(await page.run(() => document.activeElement.textContent), 'mesh::node_1_1::memory');
  },

  async a_command_is_copied_whole(page) {
    await page.open(FARM);
    await page.send('Browser.grantPermissions', {permissions: ['clipboardReadWrite', 'clipboardSanitizedWrite']}, '');
    await page.click('.command button');
    await page.until(() => find('.command button').textContent === 'Copied');
    assert.equal(await page.run(() => navigator.clipboard.readText()), 'simtrack open run.log --object 238 --from 0 --until 91');
  },

  async typing_in_the_filter_moves_nothing(page) {
    for (const [width, section] of [[1024, 'Topology'], [1024, 'Entities'], [390, 'Journeys']]) {
      await page.open(MESH, {width});
      await page.click('nav a', section);
      await page.click('#filter');
      const {top} = await page.box('main h2', section);
      for (const key of [...'node_2z', 'Backspace']) {
        await page.press(key);
        assert.ok(Math.abs((await page.box('main h2', section)).top - top) <= 1, `${section} moved at ${key}`);
      }
    }
  },

  async the_filter_says_what_it_found(page) {
    await page.open(MESH);
    await page.click('#filter');
    await page.press(...'1_1::memory$');
    assert.equal(await page.text('#matches'), '1 path matches.');
    assert.deepEqual(await names(page), ['mesh', 'node_1_1', 'memory']);
    await page.press('x');
    assert.equal(await page.text('#matches'), 'No path matches.');
    assert.equal(await page.text('#ranking'), 'No entity matches the filter.');
    assert.equal(await page.text('#tables p', 'No monitor'), 'No monitor matches the filter.');
    assert.deepEqual(await page.texts('#tables table, #tree:not([hidden])'), []);
    await page.press('(');
    assert.equal(await page.text('#matches'), 'Not a valid pattern, so taken as plain text. No path matches.');
    assert.ok(await isInSight(page, '#matches'));
  },

  async back_keeps_the_box_and_the_filter_in_step(page) {
    const state = async () => [await page.run(() => find('#filter').value), (await names(page)).filter((name) => name.startsWith('slot')).length];
    await page.open(FARM);
    await page.click('#filter');
    await page.press(...'slot39');
    await page.click('nav a', 'Entities');
    await page.click('#filter');
    await page.press('End', '$');
    assert.deepEqual(await state(), ['slot39$', 1]);
    await page.back();
    assert.deepEqual(await state(), ['slot39', 11]);
    await page.send('Page.navigate', {url: 'about:blank'});
    await page.until(() => location.href === 'about:blank');
    const {entries, currentIndex} = await page.send('Page.getNavigationHistory');
    await page.send('Page.navigateToHistoryEntry', {entryId: entries[currentIndex - 1].id});
    await page.until(() => document.readyState === 'complete' && find('#tree'));
    assert.deepEqual(await state(), ['slot39', 11]);
  },

  async a_reload_keeps_every_choice(page) {
    const state = async () => [await page.run(() => [find('#filter').value, document.documentElement.className]), await page.text('main'), await page.text('#details')];
    await page.open(MESH);
    const fresh = await state();
    await page.click('#filter');
    await page.press(...'node_1');
    for (const [selector, text] of [['nav button', 'Dark'], ['#findings button', 'more'], ['#breakdown button', 'Last name'], ['.box', 'node_1_2'],
      ['.choices button', 'read'], ['.head button', 'Residence p99'], ['.rows .row:nth-child(3) .toggle'], ['.rows .name span', 'router']]) {
      await page.click(selector, text);
    }
    const chosen = await state();
    const scrolled = await page.run(() => scrollY);
    chosen.forEach((part, place) => assert.notDeepEqual(part, fresh[place]));
    await page.reload();
    assert.deepEqual(await state(), chosen);
    await page.until((wanted) => Math.abs(scrollY - wanted) < 2, scrolled);
  },

  async rows_take_the_keyboard_and_keep_it(page) {
    await page.open(FARM);
    await page.click('.head button', 'Entity');
    await page.press(...times((await page.texts('.head button')).length, () => 'Tab'));
    assert.equal(await focusedName(page), 'farm');
    await page.press('ArrowDown', 'ArrowDown', 'ArrowRight');
    assert.deepEqual([await focusedName(page), await names(page)], ['rack1', ['farm', 'rack0', 'rack1', 'shelf', 'rack2', 'rack3']]);
    await page.press('ArrowRight', 'ArrowRight', ...times(4, () => 'PageDown'), 'Enter');
    assert.deepEqual([await focusedName(page), await page.text('#details h2')], ['slot163', 'farm::rack1::shelf::slot163']);
    assert.ok(await isInSight(page, '.row:focus .name'));
    await page.press('Escape');
    await page.wheel('.row:focus .name', 0, -5000);
    await page.until(() => find('#tree').scrollTop === 0);
    assert.equal(await focusedName(page), 'slot163');
    await page.press('ArrowLeft', 'ArrowLeft');
    assert.deepEqual([await focusedName(page), (await names(page)).length], ['shelf', 6]);
  },
});
