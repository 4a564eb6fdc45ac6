// Watches a FIFO. Bind it into the FIFO's module, and every instance is tracked:
//
//   bind my_fifo simtrack_fifo #(.DEPTH(DEPTH), .WIDTH(WIDTH)) track (
//       .clk, .reset, .push(write && !full), .pop(read && !empty), .data(write_data));

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
module simtrack_fifo #(
    parameter int DEPTH = 0,  // 0 is unknown
    parameter int WIDTH = 32,
    // The FIFO's path below the module that this is bound into. "." is that module.
    parameter string PATH = ".",
    // The monitors, separated by commas, that have its items just before and just after it.
    parameter string AFTER = "",
    parameter string BEFORE = "",
    // The bits of the data that tell items apart. With none, items keep their order.
    parameter int KEY_LSB = 0,
    parameter int KEY_WIDTH = 0
) (
    input logic clk,
    input logic reset,
    input logic push,
    input logic pop,
    input logic [WIDTH-1:0] data
);
  simtrack_probe #(
      .PROTOCOL("fifo"), .SIGNALS($sformatf("reset push pop data:%0d", WIDTH)), .WIDTH(2 + WIDTH),
      .PATH(PATH), .DEPTH(DEPTH),
      .AFTER(AFTER), .BEFORE(BEFORE), .KEY_LSB(KEY_LSB), .KEY_WIDTH(KEY_WIDTH)
  ) probe (.clk, .reset, .busy(push), .bits({data, pop, push}));
endmodule
// verilator lint_on TIMESCALEMOD
