// Watches a FIFO. Bind it into the FIFO's module, and every instance is tracked:
//
//   bind my_fifo simtrack_fifo #(.DEPTH(DEPTH), .WIDTH(WIDTH)) track (
//       .clk, .reset, .push(write && !full), .pop(read && !empty), .data(write_data));

// verilator lint_off TIMESCALEMOD
// verilator lint_off UNUSED
module simtrack_fifo #(
    parameter int DEPTH = 0,  // 0 is unknown
    parameter int WIDTH = 32,
    // The FIFO's path below the module that this is bound into. "." is that module.
    parameter string PATH = "."
) (
    input logic clk,
    input logic reset,
    input logic push,
    input logic pop,
    input logic [WIDTH-1:0] data
);
  import "DPI-C" context function chandle simtrack_dpi_fifo_new(
    string path, string below, int depth, int width);
  import "DPI-C" function void simtrack_dpi_sample(
    chandle watcher, bit cycle, bit in_reset, bit first, bit second, longint unsigned low_bits);
  export "DPI-C" function simtrack_dpi_last_edge;

  chandle self = simtrack_dpi_fifo_new($sformatf("%m"), PATH, DEPTH, WIDTH);
  bit parity = 0;

  always @(posedge clk)
    if (self != null) simtrack_dpi_sample(self, parity, reset, push, pop, 64'(data));

  // $fatal stops Verilator in the middle of an edge. The parity tells whether we had had our turn.
  always @(negedge clk) parity <= !parity;

  function void simtrack_dpi_last_edge();
    if (clk) simtrack_dpi_sample(self, parity, reset, push, pop, 64'(data));
  endfunction
endmodule
// verilator lint_on UNUSED
// verilator lint_on TIMESCALEMOD
