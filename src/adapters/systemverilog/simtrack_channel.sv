// Watches a valid/ready channel. Bind it into the module that has the wires:
//
//   bind core simtrack_channel #(.FROM("fetch"), .TO("decode"), .WIDTH(32)) instructions (
//       .clk, .reset, .valid(fetch_valid), .ready(decode_ready), .data(instruction));

// verilator lint_off TIMESCALEMOD
// verilator lint_off UNUSED
module simtrack_channel #(
    // Instance paths below the module that this is bound into. "." is that module; "" is unknown.
    parameter string FROM = "",
    parameter string TO = "",
    parameter int WIDTH = 32
) (
    input logic clk,
    input logic reset,
    input logic valid,
    input logic ready,
    input logic [WIDTH-1:0] data
);
  import "DPI-C" context function chandle simtrack_dpi_channel_new(
    string path, string from, string to, int width);
  import "DPI-C" function void simtrack_dpi_sample(
    chandle watcher, bit cycle, bit in_reset, bit first, bit second, longint unsigned low_bits);
  export "DPI-C" function simtrack_dpi_last_edge;

  chandle self = simtrack_dpi_channel_new($sformatf("%m"), FROM, TO, WIDTH);
  bit parity = 0;

  always @(posedge clk)
    if (self != null) simtrack_dpi_sample(self, parity, reset, valid, ready, 64'(data));

  // $fatal stops Verilator in the middle of an edge. The parity tells whether we had had our turn.
  always @(negedge clk) parity <= !parity;

  function void simtrack_dpi_last_edge();
    if (clk) simtrack_dpi_sample(self, parity, reset, valid, ready, 64'(data));
  endfunction
endmodule
// verilator lint_on UNUSED
// verilator lint_on TIMESCALEMOD
