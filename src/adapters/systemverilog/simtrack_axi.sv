// Watches an AXI4 port, whose data it does not need. simtrack.svh has a short way to connect it.

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
module simtrack_axi #(
    // Instance paths from the module that this is bound into. "." is that module, "^" its parent, "" unknown.
    parameter string FROM = "",
    parameter string TO = "",
    parameter int ADDR_WIDTH = 32,
    parameter int DATA_WIDTH = 32,
    parameter int ID_WIDTH = 1
) (
    input logic clk, reset,
    input logic awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready,
    input logic [ID_WIDTH-1:0] awid, bid, arid, rid,
    input logic [ADDR_WIDTH-1:0] awaddr, araddr,
    input logic [7:0] awlen, arlen,
    input logic [2:0] awsize, arsize,
    input logic [1:0] awburst, arburst, bresp, rresp,
    input logic [DATA_WIDTH/8-1:0] wstrb,
    input logic wlast, rlast
);
  simtrack_probe #(
      .PROTOCOL("axi"),
      .SIGNALS({"reset awvalid awready wvalid wready bvalid bready arvalid arready rvalid rready wlast rlast ",
                "bresp:2 rresp:2 awburst:2 arburst:2 awsize:3 arsize:3 awlen:8 arlen:8 ",
                $sformatf("awid:%0d bid:%0d arid:%0d rid:%0d ", ID_WIDTH, ID_WIDTH, ID_WIDTH, ID_WIDTH),
                $sformatf("awaddr:%0d araddr:%0d wstrb:%0d", ADDR_WIDTH, ADDR_WIDTH, DATA_WIDTH / 8)}),
      .WIDTH(42 + 4 * ID_WIDTH + 2 * ADDR_WIDTH + DATA_WIDTH / 8),
      .FROM(FROM), .TO(TO), .DATA_WIDTH(DATA_WIDTH)
  ) probe (
      .clk, .reset, .busy(awvalid || wvalid || bvalid || arvalid || rvalid),
      .bits({wstrb, araddr, awaddr, rid, arid, bid, awid, arlen, awlen, arsize, awsize, arburst, awburst, rresp, bresp,
             rlast, wlast, rready, rvalid, arready, arvalid, bready, bvalid, wready, wvalid, awready, awvalid}));
endmodule
// verilator lint_on TIMESCALEMOD
