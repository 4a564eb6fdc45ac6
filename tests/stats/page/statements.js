// What the page says in words and tables.
'use strict';

const assert = require('assert/strict');
const fs = require('fs');
const {runCases} = require('./browser.js');
const {journey, pageOfEvents, pageOfFile, pageOfModel, pageOfSample} = require('./pages.js');

const BUFFER = 'ring::station1::router::through::buffer';
const FIRST_RELEASE = `${process.env.TOP_SRCDIR}/tests/data/summary-v1.json`;

runCases({
  async shares_of_blame_count_the_cycle(page) {
    await page.open(pageOfModel('ring'));
    assert.ok((await page.texts('.findings dd')).includes('89.6% of the time blocked was spent in or behind a wait cycle.'));
    assert.deepEqual((await page.rows('#findings .card', 'Who causes')).slice(0, 2),
      ['in or behind a wait cycle||4.483 us|89.6%', 'ring::station2::router::through::buffer||184 ns|3.7%']);
    assert.equal(await page.text('.box text.caption', '3.8'), '3.8% blame');
  },

  async a_deadlocked_buffer_shows_its_open_wait_and_stay(page) {
    await page.open(pageOfModel('ring'));
    await page.click('#findings a', BUFFER);
    assert.match(await page.text('#details .grave'), /since 99 ns \(output busy\) for ring::station1::router::through::arbiter.*write 39, write 45/);
    assert.deepEqual(await page.rows('#details .card', 'Reason'), ['output busy|76.1%|248 ns|8|≥ 227 ns|3 ns|3 ns|6 ns']);
    assert.ok((await page.rows('#details')).includes('Longest stay|≥ 228 ns'));
    assert.match(await page.text('#details .card', 'Stays'), /Without a stay still open after 228 ns/);
  },

  async a_parents_details_agree_with_its_row(page) {
    await page.open(pageOfModel('mesh'));
    await page.click('#tree .name span', 'node_1_1');
    assert.deepEqual((await page.texts('.row[aria-selected=true] .number')).slice(0, 4), ['160.5 us', '', '3,834', '']);
    assert.deepEqual((await page.texts('#details th')).slice(0, 3), ['', 'Subtree', 'Own']);
    assert.deepEqual((await page.rows('#details')).slice(0, 2), ['Blame|160.5 us (97.0%)|0', 'Entered|3,834|0']);
  },

  async bytes_held_are_not_added_to_objects(page) {
    await page.open(pageOfEvents(['0 top::ram capacity 8192 bytes', '0 top::ram enter amount=4096', '0 top::queue enter amount=3', '10 (root) time']));
    const [headings, cells] = [await page.texts('.head .number'), await page.texts('.rows .row:first-child .number')];
    assert.deepEqual(['Objects', 'Bytes'].map((unit) => cells[headings.indexOf(`${unit} held, subtree`)]), ['3', '4,096']);
  },

  async latency_and_bandwidth_have_real_units(page) {
    const events = [journey(1, 'read bytes=64', 0, ['a', 100]), journey(2, 'read bytes=64', 100, ['a', 50], ['b', 250])];
    await page.open(pageOfEvents(events, '--time-unit', '2GHz'));
    assert.deepEqual((await page.texts('.findings dd')).slice(1),
      ['The mean read takes 100 ns (p99 150 ns); its largest part, 62.5%, is in b.', 'Bandwidth is 640 MB/s for read.']);
    assert.deepEqual(await page.texts('.findings a'), ['b']);
    assert.deepEqual(await page.rows('#findings .card', 'Latency and'), ['read|100 ns|50 ns|150 ns|150 ns|10M/s|640 MB/s|2|2|0|0']);
    await page.open(pageOfEvents(events, '--time-unit', 'cycle'));
    assert.deepEqual(await page.rows('#findings .card', 'Latency and'), ['read|200|100|300|300|0.005/cycle|0.32 B/cycle|2|2|0|0']);
  },

  async a_hang_comes_first_and_shows_where_it_is_stuck(page) {
    await page.open(pageOfEvents([journey(1, 'read', 0, ['l2', 20]), '30 cpu object #2 read address=0x40', '30 l2 enter #2',
      '30 l2 block "no answer" on=dram', '9000 (root) time']));
    assert.equal((await page.texts('.findings dt'))[0], 'hang');
    assert.deepEqual(await page.texts('#stuck h2, #stuck .choices button'), ['Stuck', 'read 2hung8.97 us']);
    assert.match(await page.text('#stuck .live'), /It has been in l2 since 30 ns.Made by cpu · address=0x40/);
    assert.deepEqual(await page.rows('#stuck .waits'), ['l2|dram|no answer|30 ns']);
  },

  async objects_in_flight_are_not_called_stuck(page) {
    await page.open(pageOfEvents([journey(1, 'read', 0, ['l2', 20]), '15 cpu object #2 read', '15 l2 enter #2']));
    assert.equal(await page.text('#stuck h2'), 'In flight');
  },

  async journeys_show_each_hop(page) {
    await page.open(pageOfSample('--stats-from', '20'));
    assert.match(await page.text('.note'), /^The recording is partial/);
    await page.click('#journeys .choices button', 'read 6');
    assert.equal(await page.text('#journeys h3'), 'read 6 took 10 ns from 100 ns (median 9 ns)');
    assert.deepEqual(await page.rows('#journeys .hops'),
      ['top::memory::queue||4 ns|4 ns|3 ns', 'in no entity||1 ns|1 ns|–', 'top::memory::bank||5 ns|5 ns|5 ns']);
    assert.deepEqual(await page.texts('#journeys tr:has(.worst) a'), ['top::memory::queue']);
  },

  async an_id_keeps_all_its_digits(page) {
    const summary = fs.readFileSync(FIRST_RELEASE, 'utf8');
    fs.writeFileSync('long.json', summary.replace(/"kind":"read","id":\d+/, '"kind":"read","id":9007199254740993'));
    await page.open(pageOfFile('long.json'));
    assert.match(await page.text('#journeys h3'), /^read 9007199254740993 took/);
  },

  async it_has_the_terminals_tables(page) {
    await page.open(pageOfEvents(['0 port::handshake span moving 0 10', '0 port::handshake span stalled 10 70', '0 port::handshake span idle 70 100',
      '5 port::transfers add 7', '0 core::state span busy 0 40', '0 core wait empty starved=yes on=fetch', '25 core unwait',
      '1 core::delay sample 2', '2 core::delay sample 6', '3 core object #1 read', '4 core drop #1', '100 (root) time']));
    assert.deepEqual(await page.rows('#channels'), ['port||10.0%|60.0%|30.0%|0.0%|7']);
    assert.deepEqual(await page.rows('#findings .card', 'Who leaves'), ['fetch||25 ns|100.0%']);
    assert.deepEqual(await page.rows('#tables .card', 'Time starved'), ['core|empty|25.0%|25 ns|1|25 ns|25 ns|25 ns|25 ns']);
    assert.deepEqual(await page.rows('#tables .card', 'Activities'), ['core::state|busy|40.0%|40 ns|1|40 ns|40 ns|40 ns|40 ns']);
    assert.deepEqual(await page.rows('#tables .card', 'Samples'), ['core::delay||2|2|4|2|6|6']);
    assert.deepEqual(await page.rows('#tables .card', 'Drops'), ['core|1']);
    assert.match((await page.rows('#tables .card', 'Monitors')).join(), /port::transfers\|.*\|7\|7\|7/);
  },

  async the_first_releases_summary_shows_what_it_has(page) {
    await page.open(pageOfFile(FIRST_RELEASE));
    assert.deepEqual(await page.texts('main h2'), ['Findings', 'Topology', 'Journeys', 'Latency', 'Occupancy', 'Entities', 'Tables']);
    assert.match(await page.text('#journeys .live p'), /^It spent 4 ns in top::memory::queue, 1 ns more than is usual there/);
    await page.click('#findings a', 'top::memory::queue');
    assert.match((await page.rows('#details .card', 'Reason'))[0], /\|≥ 10 ns\|/);
    assert.ok((await page.rows('#details')).includes('Longest stay|≥ 10 ns'));
  },

  async users_text_stays_text(page) {
    await page.open(pageOfSample('odd', '--stats-interval', '50', '--stats-by', 'creator'));
    await page.click('#tree .name span', '</script>');
    assert.match(await page.text('#details h2'), /^top::<\/script><b id="bold">a::b/);
    await page.reload();
    assert.match(await page.text('#details h2'), /^top::<\/script>/);
    assert.deepEqual(await page.texts('#bold'), []);
    await page.open(pageOfSample('hang'));
    assert.deepEqual(await page.rows('#findings .card', 'Errors that'), ['top|<b id="bold">timed out</b>|9 us|1']);
    assert.deepEqual(await page.texts('#bold'), []);
    assert.equal(page.requests.length, 1);
  },
});
