// Watches a valid/ready channel. Bind it into the module that has the wires:
//
//   bind core simtrack_channel #(.FROM("fetch"), .TO("decode"), .WIDTH(32)) instructions (
//       .clk, .reset, .valid(fetch_valid), .ready(decode_ready), .data(instruction));

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
module simtrack_channel #(
    // Instance paths from the module that this is bound into. "." is that module, "^" its parent, "" unknown.
    parameter string FROM = "",
    parameter string TO = "",
    parameter int WIDTH = 32,
    // The monitors, separated by commas, that have its items just before and just after it.
    parameter string AFTER = "",
    parameter string BEFORE = "",
    // The bits of the data that tell items apart. With none, items keep their order.
    parameter int KEY_LSB = 0,
    parameter int KEY_WIDTH = 0
) (
    input logic clk,
    input logic reset,
    input logic valid,
    input logic ready,
    input logic [WIDTH-1:0] data
);
  simtrack_probe #(
      .PROTOCOL("channel"), .SIGNALS($sformatf("reset valid ready data:%0d", WIDTH)), .WIDTH(2 + WIDTH),
      .FROM(FROM), .TO(TO),
      .AFTER(AFTER), .BEFORE(BEFORE), .KEY_LSB(KEY_LSB), .KEY_WIDTH(KEY_WIDTH)
  ) probe (.clk, .reset, .busy(valid), .bits({data, ready, valid}));
endmodule
// verilator lint_on TIMESCALEMOD
