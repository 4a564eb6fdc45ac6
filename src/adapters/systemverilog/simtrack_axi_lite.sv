// Watches an AXI4-Lite port, whose data it does not need. simtrack.svh has a short way to connect it.

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
module simtrack_axi_lite #(
    // Instance paths from the module that this is bound into. "." is that module, "^" its parent, "" unknown.
    parameter string FROM = "",
    parameter string TO = "",
    parameter int ADDR_WIDTH = 32,
    parameter int DATA_WIDTH = 32
) (
    input logic clk, reset,
    input logic awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready,
    input logic [ADDR_WIDTH-1:0] awaddr, araddr,
    input logic [1:0] bresp, rresp,
    input logic [DATA_WIDTH/8-1:0] wstrb
);
  simtrack_probe #(
      .PROTOCOL("axi"),
      .SIGNALS({"reset awvalid awready wvalid wready bvalid bready arvalid arready rvalid rready bresp:2 rresp:2 ",
                $sformatf("awaddr:%0d araddr:%0d wstrb:%0d", ADDR_WIDTH, ADDR_WIDTH, DATA_WIDTH / 8)}),
      .WIDTH(14 + 2 * ADDR_WIDTH + DATA_WIDTH / 8),
      .FROM(FROM), .TO(TO), .DATA_WIDTH(DATA_WIDTH)
  ) probe (
      .clk, .reset, .busy(awvalid || wvalid || bvalid || arvalid || rvalid),
      .bits({wstrb, araddr, awaddr, rresp, bresp,
             rready, rvalid, arready, arvalid, bready, bvalid, wready, wvalid, awready, awvalid}));
endmodule
// verilator lint_on TIMESCALEMOD
