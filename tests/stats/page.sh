#!/bin/sh
# The HTML view, in headless Chromium.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

# Leaves in `stdout` what page_driver.js saw in the page for this run of the sample.
browse() {
  require_program chromium
  "$TOP_BUILDDIR/tests/stats/sample" --stats-file "$PWD/report.html" "$@"
  { cat report.html && echo '<script>' && cat "$TOP_SRCDIR/tests/stats/page_driver.js" && echo '</script>'; } >driven.html
  run 0 timeout 200 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
    --disable-background-networking --disable-component-update --no-proxy-server \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/driven.html"
  [ "$(wc -l <stdout)" -lt 40 ] || fail "the page's script failed: $(grep -a CONSOLE stderr)"
}

# saw LINE
saw() {
  grep -qxF -e "$1" stdout || fail "expected the line \"$1\" in:
$(cat stdout)"
}

the_page_shows_the_findings_and_its_tree_works() {
  browse --stats-from 20
  assert_contains stdout 'notes: The recording is partial'
  assert_contains stdout 'findings: Deadlock since tick 200|Who causes the back-pressure?|top::memory::bank causes'
  assert_contains stdout 'The slowest read took 10 ticks against a median of 9. It spent 4 in top::memory::queue'
  saw 'hops: top::memory::queue|in no entity|top::memory::bank'
  saw 'second journey: read 6: 10 ticks from tick 100'
  saw 'histograms: read|top::memory::bank|top::memory::queue'
  saw 'heat: top::memory::bank|top::memory::queue'
  saw 'heat varies: true'
  saw 'tree: top|memory|bank|queue|source'
  saw 'by blocked: top|memory|queue|bank|source'
  saw 'reversed: top|source|memory|bank|queue'
  saw 'filtered: top|memory|bank'
  assert_contains stdout '|hit|miss|mW'
  saw 'collapsed: top'
  saw 'fetched: 0'
}

a_hang_and_an_error_come_before_the_blame() {
  browse hang
  assert_contains stdout '|Hang: objects that never ended|Errors that the model logged: 1|Who causes'
  saw 'markup from names: 0'
}

names_stay_text_and_nothing_local_shows() {
  browse odd
  saw 'markup from names: 0'
  assert_contains stdout '|&lt;/script&gt;&lt;b id="bold"&gt;a::b'
  assert_contains report.html '"name":"seed","text":"42"'
  for text in /home/someone "$PWD" "$TOP_BUILDDIR" report.html '://' ' src='; do
    assert_lacks report.html "$text"
  done
}

a_hundred_thousand_entities_need_few_elements() {
  browse wide
  saw 'few elements: true'
  assert_contains stdout 'by residence: top|farm|rack54|slot54321|'
  assert_contains stdout '|rack50|slot50000|'
  saw 'filtered: top|memory|bank'
}

run_tests the_page_shows_the_findings_and_its_tree_works names_stay_text_and_nothing_local_shows \
  a_hang_and_an_error_come_before_the_blame a_hundred_thousand_entities_need_few_elements
