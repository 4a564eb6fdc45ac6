#!/bin/sh
# No test here starts a real browser at the public UI: curl plays that part, against the server under test.
# shellcheck disable=SC2016 # the scripts that stand in for browsers expand their own variables
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
public=https://ui.perfetto.dev
unset BROWSER DISPLAY WAYLAND_DISPLAY

make_trace() {
  "$TOP_BUILDDIR/models/mesh" --packets "${2:-3}" --perfetto-file "${1:-run.pftrace}" >/dev/null
}

# wait_for COMMAND...
wait_for() {
  tries=600
  until "$@"; do
    [ $((tries -= 1)) -gt 0 ] || fail "gave up waiting for: $*"
    sleep 0.1
  done
}

has_spoken() {
  grep -qsE 'Ctrl-C|^simtrack: ' said
}

# start ARGUMENT...: sets $server, and leaves what it prints in the files url and said.
start() {
  require_program curl
  rm -f said
  "$simtrack" open "$@" >url 2>said &
  server=$!
  trap 'kill $server 2>/dev/null || true' EXIT
  wait_for has_spoken
}

# serve ARGUMENT...: the same on a free port, which it finds out.
serve() {
  start --port 0 "$@"
  port=$(sed -n 's/.*-L [0-9]*:127.0.0.1:\([0-9]*\) .*/\1/p' said)
  [ -n "$port" ] || port=$(sed -n 's|^http://127.0.0.1:\([0-9]*\)/.*|\1|p' url)
  [ -n "$port" ] || fail "it did not start: $(cat said)"
}

stop() {
  kill "$server"
  wait "$server" 2>/dev/null || true
}

# ask STATUS PATH CURL_OPTION...: leaves the answer in the files headers and body.
ask() {
  status=$1 path=$2
  shift 2
  : >body
  assert_equal "$(curl -sS --noproxy '*' --path-as-is -D headers -o body -w '%{http_code}' "$@" \
    "http://127.0.0.1:$port$path")" "$status"
}

assert_ended_well() {
  wait "$server" || fail "it ended with status $?: $(cat said)"
  trap - EXIT
}

the_public_ui_gets_the_whole_trace_and_then_the_command_ends() {
  make_trace run.pftrace 300
  serve run.pftrace --raw
  assert_equal "$(cat url)" "$public/#!/?url=http://127.0.0.1:9001/run.pftrace"
  assert_contains said "ssh -N -L 9001:127.0.0.1:$port"
  ask 404 /status -H "Origin: $public" --data ''
  ask 204 /run.pftrace -H "Origin: $public" -X OPTIONS
  assert_contains headers 'Access-Control-Allow-Private-Network: true'
  ask 200 /run.pftrace -H "Origin: $public" --head
  ask 200 /run.pftrace -H "Origin: $public" -H 'Sec-Fetch-Site: cross-site'
  assert_contains headers "Access-Control-Allow-Origin: $public"
  cmp body run.pftrace
  assert_ended_well
}

nothing_else_is_served_and_to_no_other_page() {
  make_trace
  cp run.pftrace other.pftrace
  serve run.pftrace
  for path in / /other.pftrace /run.pftrace/ /index.html; do
    ask 404 "$path" -H "Origin: $public"
  done
  for header in 'Origin: https://other.example' "Origin: $public.example" 'Origin: null' \
    'Sec-Fetch-Site: cross-site' 'Host: other.example'; do
    ask 403 /run.pftrace -H "$header"
    assert_lacks headers Access-Control
    [ ! -s body ] || fail "a refusal has a body"
  done
  # The kernel's table of listeners: the address is 127.0.0.1, and state 0A is LISTEN.
  assert_equal "$(cat /proc/net/tcp* | awk -v port="$(printf ':%04X$' "$port")" \
    '$2 ~ port && $4 == "0A" { print substr($2, 1, length($2) - 5) }')" 0100007F
  ask 200 /run.pftrace -H "Origin: $public"
  assert_ended_well
}

a_download_that_breaks_off_can_be_tried_again() {
  make_trace
  truncate -s 64M run.pftrace
  serve run.pftrace --raw
  curl -s --noproxy '*' -H "Origin: $public" "http://127.0.0.1:$port/run.pftrace" | head -c 1 >/dev/null
  ask 200 /run.pftrace -H "Origin: $public"
  cmp body run.pftrace
  assert_ended_well
}

any_file_name_makes_a_plain_url() {
  mkdir 'my runs'
  make_trace 'my runs/a b&c#d?.pftrace'
  serve 'my runs/a b&c#d?.pftrace'
  assert_contains url /a_b_c_d_.pftrace
  ask 200 /a_b_c_d_.pftrace -H "Origin: $public"
  assert_ended_well
}

a_busy_port_gets_a_clear_message() {
  make_trace
  serve run.pftrace
  run 2 "$simtrack" open run.pftrace --port "$port"
  assert_contains stderr "port $port is busy"
  assert_lacks stdout http
}

the_url_opens_the_findings_and_the_path_to_the_worst() {
  make_trace run.pftrace 60
  serve run.pftrace
  run 0 node -e '
    const [{id, args}] = JSON.parse(new URLSearchParams(process.argv[1].split("?")[1]).get("startupCommands"));
    const top = "simulation (real time, 1 tick = 1ns)";
    const rows = ["findings", top, `${top} > mesh`, `${top} > mesh > node_1_1`, `${top} > mesh > node_1_1 > router`,
      `${top} > mesh > node_1_10`, `${top} > mesh > node_0_0`];
    console.log(id, args[1], rows.map((row) => +new RegExp(args[0]).test(row)).join(""));' "$(cat url)"
  assert_equal "$(cat stdout)" 'dev.perfetto.ExpandTracksByRegex path 1111000'
}

if_no_browser_fetches_the_trace_it_says_why_and_goes_on_waiting() {
  make_trace
  serve run.pftrace
  ask 403 /run.pftrace -H 'Host: other.example'
  wait_for grep -q 'drop that file' said
  assert_contains said 'A request for it was refused'
  assert_contains said 'may reach your local network'
  ask 200 /run.pftrace -H "Origin: $public"
  assert_ended_well
}

fake_browser() {
  printf '%s\n' '#!/bin/sh' 'echo "${0##*/} $*" >visit && mv visit visited' >"$1"
  chmod +x "$1"
}

assert_visited() {
  wait_for test -e visited
  assert_equal "$(cat visited)" "$1"
  rm visited
  stop
}

# If something else on this machine holds the port, the message is all there is to check.
by_default_the_browser_is_sent_to_the_public_ui_and_port_9001() {
  make_trace
  fake_browser browser
  export BROWSER=./browser
  start run.pftrace --raw
  if grep -q busy said; then
    assert_contains said 'port 9001 is busy'
  else
    assert_visited "browser $public/#!/?url=http://127.0.0.1:9001/run.pftrace"
  fi
}

fake_ui() {
  mkdir -p ui/v1
  echo page >ui/index.html
  echo engine >ui/v1/engine.wasm
}

the_browser_is_the_users_choice_or_the_desktops_or_none() {
  make_trace
  fake_ui
  fake_browser xdg-open
  fake_browser chosen
  PATH=$PWD:$PATH
  serve run.pftrace --ui ui --raw
  assert_contains said 'Open this in a browser'
  assert_equal "$(cat url)" "http://127.0.0.1:$port/#!/?url=http://127.0.0.1:$port/run.pftrace"
  stop
  export DISPLAY=:none
  serve run.pftrace --ui ui --no-browser
  assert_contains said 'Open this in a browser'
  stop
  [ ! -e visited ] || fail "a browser was started"
  serve run.pftrace --ui ui
  assert_visited "xdg-open $(cat url)"
  export BROWSER='no-such-browser:chosen --app=%s --new'
  serve run.pftrace --ui ui
  assert_visited "chosen --app=$(cat url) --new"
}

a_local_ui_is_served_from_its_folder_alone_and_is_the_only_origin() {
  make_trace
  fake_ui
  echo private | tee beside >ui/.hidden
  serve run.pftrace --ui ui --raw
  ask 200 /
  cmp body ui/index.html
  ask 200 /v1/engine.wasm
  assert_contains headers 'Content-Type: application/wasm'
  for path in /v1 /beside /../beside /v1/%2e%2e/%2e%2e/beside /.hidden; do
    ask 404 "$path"
  done
  ask 403 /run.pftrace -H "Origin: $public"
  # It stays, since the UI loads its parts late and the page may be reloaded.
  for header in 'Sec-Fetch-Site: same-origin' "Origin: http://127.0.0.1:$port"; do
    ask 200 /run.pftrace -H "$header"
    cmp body run.pftrace
    assert_lacks headers Access-Control
  done
}

# refused MESSAGE ARGUMENT...
refused() {
  message=$1
  shift
  run 2 "$simtrack" open --port 0 "$@"
  assert_contains stderr "$message"
}

bad_input_is_refused_by_name() {
  make_trace
  : >empty
  "$TOP_BUILDDIR/models/mesh" --packets 1 --text-level trace --text-file log >/dev/null
  refused 'needs a FILE'
  refused 'takes one trace' run.pftrace run.pftrace --raw
  refused "cannot read 'absent': No such file" absent
  refused "'empty' is empty" empty
  refused "cannot read '.': Is a directory" .
  refused "'log' is not a Perfetto trace" log --raw
  refused 'it has no index.html' run.pftrace --ui .
  refused "not '65536'" run.pftrace --port 65536
  run 0 "$simtrack" open --help
  assert_contains stdout '--ui'
}

the_real_ui_shows_the_trace_in_chromium() {
  require_perfetto
  require_program "${CHROMIUM:-chromium}"
  ui=$("$TOP_SRCDIR/tools/perfetto-dist" --installed) || skip_for_lack_of "the Perfetto UI"
  make_trace 'a run.pftrace'
  sql="select (select count(*) from slice) || ' ' || (select count(*) from counter) as answer"
  run 0 "$simtrack" open 'a run.pftrace' --save view.pftrace
  wanted=$(perfetto_query view.pftrace "$sql")
  [ "${wanted% *}" -gt 100 ] || fail "the trace is nearly empty: $wanted"
  serve 'a run.pftrace' --ui "$ui"
  run 0 node "$TOP_SRCDIR/tests/open/browser.js" "$(cat url)" "$sql" ui.png
  assert_equal "$(cat stdout)" "$wanted"
}

run_tests the_public_ui_gets_the_whole_trace_and_then_the_command_ends nothing_else_is_served_and_to_no_other_page \
  a_download_that_breaks_off_can_be_tried_again any_file_name_makes_a_plain_url a_busy_port_gets_a_clear_message \
  the_url_opens_the_findings_and_the_path_to_the_worst if_no_browser_fetches_the_trace_it_says_why_and_goes_on_waiting \
  by_default_the_browser_is_sent_to_the_public_ui_and_port_9001 \
  the_browser_is_the_users_choice_or_the_desktops_or_none \
  a_local_ui_is_served_from_its_folder_alone_and_is_the_only_origin bad_input_is_refused_by_name \
  the_real_ui_shows_the_trace_in_chromium
