// Runs the system, and measures for itself what simtrack should find. One part can be slowed:
// +latency=N for the ram, and +take=N or +give=N for a cpu that takes responses or gives data every Nth cycle.
`timescale 1ns / 1ns

`define AXI_WIRES(p) \
    wire p``awvalid, p``wvalid, p``bready, p``arvalid, p``rready, p``wlast; \
    wire p``awready, p``wready, p``bvalid, p``arready, p``rvalid, p``rlast; \
    wire [1:0] p``awid, p``arid, p``awburst, p``arburst, p``bid, p``rid, p``bresp, p``rresp; \
    wire [2:0] p``awsize, p``arsize; \
    wire [3:0] p``wstrb; \
    wire [7:0] p``awlen, p``arlen; \
    wire [31:0] p``awaddr, p``araddr;

`define AXI_LIST(p) \
    p``awvalid, p``wvalid, p``bready, p``arvalid, p``rready, p``wlast, \
    p``awready, p``wready, p``bvalid, p``arready, p``rvalid, p``rlast, \
    p``awid, p``arid, p``awburst, p``arburst, p``bid, p``rid, p``bresp, p``rresp, \
    p``awsize, p``arsize, p``wstrb, p``awlen, p``arlen, p``awaddr, p``araddr

module bench;
  logic clk = 0;
  int cycle = 0, latency = 20, take = 1, give = 1;
  wire reset = cycle < 2;
  wire done;
  `AXI_WIRES(near_)
  `AXI_WIRES(far_)

  cpu cpu (clk, reset, cycle % take == 0, cycle % give == 0, done, `AXI_LIST(near_));
  bridge bridge (clk, reset, `AXI_LIST(near_), `AXI_LIST(far_));
  ram ram (clk, reset, latency, `AXI_LIST(far_));

  initial forever #5 clk = !clk;
  initial begin
    if ($value$plusargs("latency=%d", latency)) $display("the ram takes %0d cycles", latency);
    if ($value$plusargs("take=%d", take)) $display("the cpu takes a response every %0d cycles", take);
    if ($value$plusargs("give=%d", give)) $display("the cpu gives data every %0d cycles", give);
`ifndef VERILATOR
    $dumpfile("bench.vcd");
    $dumpvars;
`endif
  end

  // From the cycle in which the cpu's address is taken, to that of its last response.
  int read_since[4], write_since[4];
  int reads = 0, writes = 0, read_cycles = 0, write_cycles = 0;
  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (near_arvalid && near_arready) read_since[near_arid] <= cycle;
    if (near_awvalid && near_awready) write_since[near_awid] <= cycle;
    if (!reset && near_rvalid && near_rready && near_rlast)
      {reads, read_cycles} <= {reads + 32'sd1, read_cycles + cycle - read_since[near_rid]};
    if (!reset && near_bvalid && near_bready)
      {writes, write_cycles} <= {writes + 32'sd1, write_cycles + cycle - write_since[near_bid]};
  end

  always @(negedge clk)
    if (done) begin
      $display("%0d reads took %0d cycles in all, and %0d writes %0d", reads, read_cycles, writes, write_cycles);
      $finish;
    end
endmodule
