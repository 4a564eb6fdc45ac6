// Watches an AXI-Stream port. Connect '1 to a tready, tkeep or tlast that it lacks, and '0 to any other.
//
//   bind top simtrack_axis #(.FROM("mac"), .TO("parser"), .DATA_WIDTH(64)) frames (
//       .clk, .reset, .tvalid(rx_tvalid), .tready(rx_tready), .tdata(rx_tdata), .tkeep(rx_tkeep),
//       .tlast(rx_tlast), .tid('0), .tdest('0));

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
module simtrack_axis #(
    // Instance paths from the module that this is bound into. "." is that module, "^" its parent, "" unknown.
    parameter string FROM = "",
    parameter string TO = "",
    parameter int DATA_WIDTH = 32,
    parameter int ID_WIDTH = 1,
    parameter int DEST_WIDTH = 1,
    // The monitors, separated by commas, that have its items just before and just after it.
    parameter string AFTER = "",
    parameter string BEFORE = "",
    // The bits of the data that tell items apart. With none, items keep their order.
    parameter int KEY_LSB = 0,
    parameter int KEY_WIDTH = 0
) (
    input logic clk,
    input logic reset,
    input logic tvalid,
    input logic tready,
    input logic [DATA_WIDTH-1:0] tdata,
    input logic [(DATA_WIDTH+7)/8-1:0] tkeep,
    input logic tlast,
    input logic [ID_WIDTH-1:0] tid,
    input logic [DEST_WIDTH-1:0] tdest
);
  simtrack_probe #(
      .PROTOCOL("stream"),
      .SIGNALS($sformatf("reset tvalid tready tlast tid:%0d tdest:%0d tkeep:%0d tdata:%0d", ID_WIDTH, DEST_WIDTH,
                         $bits(tkeep), DATA_WIDTH)),
      .WIDTH(3 + ID_WIDTH + DEST_WIDTH + $bits(tkeep) + DATA_WIDTH),
      .FROM(FROM), .TO(TO),
      .AFTER(AFTER), .BEFORE(BEFORE), .KEY_LSB(KEY_LSB), .KEY_WIDTH(KEY_WIDTH)
  ) probe (.clk, .reset, .busy(tvalid), .bits({tdata, tkeep, tdest, tid, tlast, tready, tvalid}));
endmodule
// verilator lint_on TIMESCALEMOD
