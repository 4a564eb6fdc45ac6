// As simtrack_fifo, with a clock for each side. `reset` is sampled with the pushes.

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
module simtrack_async_fifo #(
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
    input logic push_clk,
    input logic pop_clk,
    input logic reset,
    input logic push,
    input logic pop,
    input logic [WIDTH-1:0] data
);
  simtrack_probe #(
      .PROTOCOL("fifo"), .SIGNALS($sformatf("reset push data:%0d", WIDTH)), .WIDTH(1 + WIDTH),
      .PATH(PATH), .DEPTH(DEPTH),
      .AFTER(AFTER), .BEFORE(BEFORE), .KEY_LSB(KEY_LSB), .KEY_WIDTH(KEY_WIDTH)
  ) pushes (.clk(push_clk), .reset, .busy(push), .bits({data, push}));
  simtrack_probe #(.PROTOCOL("fifo"), .SIGNALS("- pop")) pops (.clk(pop_clk), .reset(1'b0), .busy(pop), .bits(pop));
endmodule
// verilator lint_on TIMESCALEMOD
