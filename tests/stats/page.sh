#!/bin/sh
# The HTML view, in headless Chromium. The cases are in the folder `page`.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

browse() {
  require_program node
  require_program chromium
  timeout 900 node "$TOP_SRCDIR/tests/stats/page/$1.js"
}

what_the_page_states_is_true() {
  browse statements
}

its_charts_can_be_read() {
  browse charts
}

its_topology_opens_by_subtree() {
  browse topology
}

its_controls_work_by_mouse_and_keyboard() {
  browse controls
}

it_fits_any_screen_theme_and_model() {
  browse layout
}

nothing_local_shows() {
  "$TOP_BUILDDIR/tests/stats/sample" --stats-file "$PWD/report.html" --perfetto-file "$PWD/run.pftrace" odd
  assert_contains report.html '"name":"seed","text":"42"'
  for text in /home/someone "$PWD" "$TOP_BUILDDIR" report.html '://' ' src='; do
    assert_lacks report.html "$text"
  done
}

run_tests what_the_page_states_is_true its_charts_can_be_read its_topology_opens_by_subtree \
  its_controls_work_by_mouse_and_keyboard it_fits_any_screen_theme_and_model nothing_local_shows
