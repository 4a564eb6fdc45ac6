// The picture of the topology.
'use strict';

const assert = require('assert/strict');
const {runCases} = require('./browser.js');
const {journey, pageOfEvents, pageOfModel, times} = require('./pages.js');

const centres = (page) => page.run(() => Object.fromEntries([...document.querySelectorAll('.box')].map((box) =>
  [box.querySelector('.title').textContent, box.getAttribute('transform').match(/[\d.]+/g).map(Number)])));

runCases({
  async traffic_and_blame_add_up_by_subtree(page) {
    await page.open(pageOfEvents([
      times(5, (index) => journey(index + 1, 'read bytes=8', 0, [`chip::cpu::port${index % 2}`, 1], ['chip::memory::queue', 1], ['chip::memory::bank', 1])),
      '0 chip::cpu connect chip::timer', '0 chip::cpu::port0 block on=chip::memory::bank', '30 chip::cpu::port0 block on=chip::memory::queue',
      '40 chip::cpu::port0 block on=chip::timer', '50 (root) time']));
    assert.deepEqual(await page.texts('.box > title'), ['chip::cpu', 'chip::memory, 80.0% blame', 'chip::timer, 20.0% blame']);
    assert.deepEqual(await page.texts('.count'), ['5']);
    assert.deepEqual(await page.texts('.arrow.idle'), ['cpu to timer: declared, with no recorded move']);
    assert.deepEqual(await page.rows('#topology'), ['chip::cpu|chip::memory|5|40|800 MB/s|no', 'chip::cpu|chip::timer|–|–|–|yes']);
    await page.click('.box', 'memory');
    assert.deepEqual(await page.texts('.trail button'), ['(root)', 'chip', 'memory']);
    assert.deepEqual(await page.texts('.box > title'), ['chip::cpu', 'chip::memory::bank, 60.0% blame', 'chip::memory::queue, 20.0% blame']);
    assert.deepEqual(await page.texts('.outside .title'), ['cpu']);
    const {cpu, queue, bank} = await centres(page);
    assert.ok(cpu[0] < queue[0] && queue[0] < bank[0]);
    await page.press('Tab', 'Tab', 'Tab', 'Enter');
    assert.equal(await page.text('#details h2'), 'chip::memory::bank');
    await page.back();
    await page.back();
    assert.equal(await page.text('.trail [aria-current]'), 'chip');
  },

  async a_mesh_is_drawn_as_one(page) {
    await page.open(pageOfModel('mesh', '--width', '5', '--height', '3', '--packets', '20'));
    const places = await centres(page);
    const [across, down] = places.node_1_1;
    assert.ok(across > 0 && down > 0);
    assert.deepEqual(places, Object.fromEntries(times(15, (index) => [index % 5, Math.floor(index / 5)]).map(([x, y]) => [`node_${x}_${y}`, [x * across, y * down]])));
  },

  async a_deadlock_is_marked(page) {
    await page.open(pageOfModel('ring'));
    await page.click('.box', 'station1');
    assert.deepEqual(await page.texts('.deadlocked:not(.outside) .title'), ['router']);
  },

  async a_large_level_shows_its_culprit_and_says_what_it_leaves_out(page) {
    await page.open(pageOfEvents([times(100, (index) => journey(index + 1, 'read', 0, [`a${index}`, 1], [`b${index}`, 1])), '0 a0 block on=b99', '9 (root) time']));
    assert.equal((await page.texts('.box')).length, 64);
    assert.equal(await page.text('.box > title', 'b99'), 'b99, 100.0% blame');
    assert.equal(await page.text('#topology p', 'Not drawn'), 'Not drawn: 100 connections, with 100 moves.');
    await page.click('#topology button', 'Show 136 more');
    assert.equal((await page.texts('.arrow')).length, 100);
    assert.equal(new Set(Object.values(await centres(page)).map(String)).size, 200);
  },
});
