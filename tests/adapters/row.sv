// Ports whose every cycle is written out, for Verilator with monitors and for Icarus with a dump. Edge n of `clk`
// is at 10n + 5 ns, and samples `cycle` as n.
`timescale 1ns / 1ns

module row;
  logic clk = 0, slow_clk = 0;
  int cycle = 0, slow_cycle = 0;
  initial forever #5 clk = !clk;
  initial forever #15 slow_clk = !slow_clk;
  initial #1000 $finish;
  always @(posedge clk) cycle <= cycle + 1;
  always @(posedge slow_clk) slow_cycle <= slow_cycle + 1;

  // Three items go through a FIFO of depth 2 that has an output register.
  wire a_valid = cycle < 3, a_ready = 1;
  wire [135:0] a_data = {8'hab, 96'd0, cycle};
  wire b_valid = cycle >= 8 && cycle < 13, b_ready = cycle >= 10;

  // Keys 1 and 2 go in, and come out in the other order.
  wire c_valid = cycle == 1 || cycle == 2, c_ready = 1, d_valid = cycle == 6 || cycle == 9, d_ready = 1;
  wire [7:0] c_data = {cycle[3:0], 4'h0}, d_data = cycle == 6 ? 8'h02 : 8'h01;

  wire push = cycle < 10, pop = slow_cycle >= 5 && slow_cycle < 15;

  // A packet of two beats comes between those of another.
  wire s_tvalid = cycle >= 1 && cycle <= 5, s_tready = cycle != 2, s_tlast = cycle >= 4;
  wire s_tid = cycle >= 2 && cycle <= 4, s_tdest = 1;
  wire [3:0] s_tkeep = cycle == 5 ? 4'h1 : 4'hf;
  wire [31:0] s_tdata = cycle;

  // A write whose data comes before its address, and a read that fails.
  wire l_wvalid = cycle == 1, l_wready = 1, l_awvalid = cycle == 3 || cycle == 4, l_awready = cycle == 4;
  wire l_bvalid = cycle == 7, l_bready = 1, l_arvalid = cycle == 2, l_arready = 1;
  wire l_rvalid = cycle == 5 || cycle == 6, l_rready = cycle == 6;
  wire [31:0] l_awaddr = 32'h40, l_araddr = 32'h80;
  wire [3:0] l_wstrb = 4'h3;
  wire [1:0] l_bresp = 0, l_rresp = 2;

`ifdef VERILATOR
  `include "simtrack.svh"
  wire reset = 0;
  simtrack_channel #(.TO("queue"), .WIDTH(136), .BEFORE("queue")) a (
      .clk, .reset, .valid(a_valid), .ready(a_ready), .data(a_data));
  simtrack_fifo #(.DEPTH(2), .PATH("queue"), .WIDTH(136)) track (
      .clk, .reset, .push(a_valid), .pop(b_valid && b_ready), .data(a_data));
  simtrack_channel #(.FROM("queue"), .WIDTH(32), .AFTER("track")) b (
      .clk, .reset, .valid(b_valid), .ready(b_ready), .data(cycle));
  simtrack_channel #(.TO("swap"), .WIDTH(8), .KEY_LSB(4), .KEY_WIDTH(4)) c (
      .clk, .reset, .valid(c_valid), .ready(c_ready), .data(c_data));
  simtrack_channel #(.FROM("swap"), .WIDTH(8), .AFTER("c"), .KEY_WIDTH(4)) d (
      .clk, .reset, .valid(d_valid), .ready(d_ready), .data(d_data));
  simtrack_async_fifo #(.DEPTH(16), .PATH("crossing")) track_crossing (
      .push_clk(clk), .pop_clk(slow_clk), .reset, .push, .pop, .data(cycle));
  simtrack_axis s (
      .clk, .reset, .tvalid(s_tvalid), .tready(s_tready), .tdata(s_tdata), .tkeep(s_tkeep), .tlast(s_tlast),
      .tid(s_tid), .tdest(s_tdest));
  simtrack_axi_lite #(.FROM("cpu"), .TO("uart")) l (.clk, .reset, `SIMTRACK_AXI_LITE(l_));
`else
  wire [31:0] l_wdata = 0;
  initial begin
    $dumpfile("row.vcd");
    $dumpvars;
  end
`endif
endmodule
