#!/bin/sh
# The page of `simtrack compare`, in headless Chromium.
. "${TOP_SRCDIR:?run this with make check}/tests/compare/common.sh"

# browse FLAG...: leaves in `stdout` what page_driver.js saw in page.html, which must fit both widths.
browse() {
  require_program chromium
  page=$(sed 's/&/\&amp;/g; s/"/\&quot;/g' page.html)
  {
    echo '<!DOCTYPE html><meta charset="utf-8">'
    printf '<iframe width="%s" srcdoc="%s"></iframe>\n' 390 "$page" 1024 "$page"
    echo '<script>' && cat "$TOP_SRCDIR/tests/compare/page_driver.js" && echo '</script>'
  } >driven.html
  run 0 timeout 200 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
    --disable-background-networking --disable-component-update --no-proxy-server "$@" \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/driven.html"
  for width in 390 1024; do
    says "$width scrolls sideways: false $width labels fit: true $width labels are legible: true"
    says "$width dots are where the labels say: true"
  done
  says 'markup from names: 0 fetched: 0'
}

ten_loads_and_five_seeds_draw_the_meshs_saturation_curve() {
  for interval in 12 16 20 24 28 32 40 48 64 96; do
    for seed in 1 2 3 4 5; do
      model "$interval-$seed.json" mesh --interval "$interval" --seed "$seed"
    done
  done
  "$simtrack" compare ./*.json -o page.html
  browse
  says 'theme: light'
  says 'read mean latency|read mean latency against throughput|read p99 latency|read throughput'
  says 'mean latency (ns)|interval'
  says 'dots: 10, hollow: 0, intervals: 10, joins: 9'
  says 'culprits: The top culprit is mesh::node_1_1::memory throughout.'
  # Latency is flat at light loads, and climbs with each step beyond the knee.
  awk '/^values:/ {exit !($2 > $3 && $3 > $4 && $4 > $5 && $5 > $6 && $6 > $7 && $2 > 5 * $11 && $9 < 1.2 * $11)}' \
    stdout || fail "no saturation: $(grep values stdout)"
}

each_other_setting_and_each_flaw_has_a_curve() {
  for size in 64KiB 256KiB 1MiB 4MiB; do
    toy "2-$size.log" 20 size="$size" ways=2 sets="$size"
    toy "4-$size.log" 40 size="$size" ways=4 sets="$size"
  done
  toy 4-4MiB.log 90 size=4MiB sets=4MiB ways=4 end=
  "$simtrack" compare ./*.log --axis size --html >page.html
  browse --blink-settings=preferredColorScheme=0
  says 'theme: dark'
  says 'titles: read mean latency (ns)|size (log scale)'
  says 'legend: ways 2|ways 4|ways 4, cut short'
  says 'dots: 8, hollow: 1, intervals: 0, joins: 5 values: 30 30 30 30 50 50 50 100'
}

names_stay_text_and_nothing_local_shows() {
  for n in 1 2 3 4 5 6; do
    toy "$n.log" "$n" "<b>load=/home/someone/<b>a rather long name, \\\"number\\\" $n" input=/home/someone/in.elf \
      '<script>=</style><b>' culprit="top::<b>$n"
  done
  sed -i 's/ read$/ "<\/title><b>read"/' ./*.log
  "$simtrack" compare "$PWD"/*.log -o page.html
  browse
  says '|&lt;b&gt;load'
  says 'joins: 0'
  says 'changes from top::&lt;b&gt;1 to top::&lt;b&gt;2.'
  for text in /home/someone "$PWD" '://' ' src='; do
    assert_lacks page.html "$text"
  done
}

run_tests ten_loads_and_five_seeds_draw_the_meshs_saturation_curve each_other_setting_and_each_flaw_has_a_curve \
  names_stay_text_and_nothing_local_shows
