// simtrack for SystemVerilog on Verilator. The functions mirror <simtrack.h>, and stamp each event with the
// simulator's time. The first call opens the tracker, with $SIMTRACK and +simtrack=OPTIONS; it closes
// itself however the run ends. simtrack_dpi.cpp is the other half: simtrack.f names both.

// A time scale here could change the design's precision.
// verilator lint_off TIMESCALEMOD
// verilator lint_off UNUSED
package simtrack_pkg;

  typedef longint unsigned simtrack_object;
  typedef longint unsigned simtrack_activity;
  typedef longint unsigned simtrack_wait;
  localparam simtrack_object SIMTRACK_NO_OBJECT = 0;

  localparam int SIMTRACK_WAIT_STALLED = 0;
  localparam int SIMTRACK_WAIT_STARVED = 1;

  localparam int SIMTRACK_LEVEL_ERROR = 1;
  localparam int SIMTRACK_LEVEL_WARN = 2;
  localparam int SIMTRACK_LEVEL_INFO = 3;
  localparam int SIMTRACK_LEVEL_DEBUG = 4;
  localparam int SIMTRACK_LEVEL_TRACE = 5;

  // ---- The run

  import "DPI-C" simtrack_dpi_metadata = function void simtrack_metadata(string key, string value);
  import "DPI-C" simtrack_dpi_pause = function void simtrack_pause();
  import "DPI-C" simtrack_dpi_resume = function void simtrack_resume();
  import "DPI-C" simtrack_dpi_dump = function void simtrack_dump();
  import "DPI-C" simtrack_dpi_flush = function void simtrack_flush();

  // ---- Nodes. A path is as %m prints it: simtrack_entity_at($sformatf("%m")).

  import "DPI-C" simtrack_dpi_entity_at = function chandle simtrack_entity_at(string path);
  import "DPI-C" simtrack_dpi_entity_new = function chandle simtrack_entity_new(chandle parent, string name);
  import "DPI-C" simtrack_dpi_lane_new = function chandle simtrack_lane_new(chandle entity, string name);
  import "DPI-C" simtrack_dpi_monitor_new = function chandle simtrack_monitor_new(
    chandle entity, string name, string unit = "");
  import "DPI-C" simtrack_dpi_capacity = function void simtrack_capacity(
    chandle entity, longint unsigned amount, string unit = "objects");
  import "DPI-C" simtrack_dpi_connect = function void simtrack_connect(chandle from, chandle to);
  import "DPI-C" simtrack_dpi_entity_on = function bit simtrack_entity_on(chandle entity, int level);

  // ---- Objects, occupancy and back-pressure

  import "DPI-C" simtrack_dpi_object_new = function simtrack_object simtrack_object_new(
    chandle creator, string kind, longint unsigned bytes = 0, simtrack_object parent = 0);
  import "DPI-C" simtrack_dpi_object_int = function void simtrack_object_int(
    chandle entity, simtrack_object object, string name, longint value);
  import "DPI-C" simtrack_dpi_object_hex = function void simtrack_object_hex(
    chandle entity, simtrack_object object, string name, longint unsigned value);
  import "DPI-C" simtrack_dpi_object_string = function void simtrack_object_string(
    chandle entity, simtrack_object object, string name, string value);
  import "DPI-C" simtrack_dpi_object_end = function void simtrack_object_end(
    chandle entity, simtrack_object object);
  import "DPI-C" simtrack_dpi_object_drop = function void simtrack_object_drop(
    chandle entity, simtrack_object object);
  import "DPI-C" simtrack_dpi_enter = function void simtrack_enter(chandle entity, simtrack_object object = 0);
  import "DPI-C" simtrack_dpi_exit = function void simtrack_exit(chandle entity, simtrack_object object = 0);
  import "DPI-C" simtrack_dpi_move = function void simtrack_move(chandle to, simtrack_object object);
  import "DPI-C" simtrack_dpi_set_occupancy = function void simtrack_set_occupancy(
    chandle entity, longint unsigned amount);
  import "DPI-C" simtrack_dpi_block = function void simtrack_block(chandle entity, chandle on, string reason);
  import "DPI-C" simtrack_dpi_unblock = function void simtrack_unblock(chandle entity);
  import "DPI-C" simtrack_dpi_wait_end = function void simtrack_wait_end(chandle entity, simtrack_wait which);
  import "DPI-C" function void simtrack_dpi_wait_target(chandle on);
  import "DPI-C" function simtrack_wait simtrack_dpi_wait_begin(chandle entity, int kind, string reason);

  // Any one of `on` would end the wait.
  function automatic simtrack_wait simtrack_wait_begin(chandle entity, int kind, chandle on[$], string reason);
    foreach (on[i]) simtrack_dpi_wait_target(on[i]);
    return simtrack_dpi_wait_begin(entity, kind, reason);
  endfunction

  // ---- Lanes, monitors and messages. The state "" is no state.

  import "DPI-C" simtrack_dpi_begin = function simtrack_activity simtrack_begin(
    chandle lane, string name, simtrack_object object = 0);
  import "DPI-C" simtrack_dpi_end = function void simtrack_end(chandle lane, simtrack_activity activity);
  import "DPI-C" simtrack_dpi_instant = function void simtrack_instant(chandle lane, string name);
  import "DPI-C" simtrack_dpi_state = function void simtrack_state(chandle lane, string name);
  import "DPI-C" simtrack_dpi_value = function void simtrack_value(chandle monitor, real value);
  import "DPI-C" simtrack_dpi_add = function void simtrack_add(chandle monitor, real amount = 1.0);
  import "DPI-C" simtrack_dpi_observe = function void simtrack_sample(chandle monitor, real value);
  import "DPI-C" simtrack_dpi_log = function void simtrack_log(chandle entity, int level, string text);

endpackage
// verilator lint_on UNUSED
// verilator lint_on TIMESCALEMOD
