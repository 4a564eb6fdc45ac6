// cpu -> bridge -> ram, over AXI4. It knows nothing of simtrack, and runs on Icarus and on Verilator.
`timescale 1ns / 1ns

`define AXI_PORTS(p, request, response) \
    request logic p``awvalid, p``wvalid, p``bready, p``arvalid, p``rready, p``wlast, \
    response logic p``awready, p``wready, p``bvalid, p``arready, p``rvalid, p``rlast, \
    request logic [1:0] p``awid, p``arid, p``awburst, p``arburst, \
    response logic [1:0] p``bid, p``rid, p``bresp, p``rresp, \
    request logic [2:0] p``awsize, p``arsize, \
    request logic [3:0] p``wstrb, \
    request logic [7:0] p``awlen, p``arlen, \
    request logic [31:0] p``awaddr, p``araddr

// Makes COUNT reads and COUNT writes, up to four of each at once. Transaction n has n % 4 + 1 beats.
module cpu #(
    parameter int COUNT = 100
) (
    input logic clk, reset,
    input logic can_take, can_give,  // a response, and write data, in this cycle
    output logic done,
    `AXI_PORTS(m_axi_, output, input)
);
  int reads_sent = 0, reads_done = 0, writes_sent = 0, bursts_sent = 0, writes_done = 0;
  logic [1:0] beat = 0;
  logic is_giving = 0;

  assign done = reads_done == COUNT && writes_done == COUNT;
  assign m_axi_arvalid = !reset && reads_sent < COUNT && reads_sent < reads_done + 4;
  assign m_axi_awvalid = !reset && writes_sent < COUNT && writes_sent < writes_done + 4;
  assign m_axi_wvalid = bursts_sent < writes_sent && (can_give || is_giving);
  assign {m_axi_arid, m_axi_arlen, m_axi_araddr} = {reads_sent[1:0], 6'd0, reads_sent[1:0], reads_sent << 4};
  assign {m_axi_awid, m_axi_awlen, m_axi_awaddr} = {writes_sent[1:0], 6'd0, writes_sent[1:0], writes_sent << 4};
  assign {m_axi_arsize, m_axi_arburst, m_axi_awsize, m_axi_awburst} = {2{3'd2, 2'd1}};
  assign {m_axi_wstrb, m_axi_wlast} = {4'hf, beat == bursts_sent[1:0]};
  assign {m_axi_rready, m_axi_bready} = {2{can_take}};

  always @(posedge clk)
    if (!reset) begin
      if (m_axi_arvalid && m_axi_arready) reads_sent <= reads_sent + 1;
      if (m_axi_rvalid && m_axi_rready && m_axi_rlast) reads_done <= reads_done + 1;
      if (m_axi_awvalid && m_axi_awready) writes_sent <= writes_sent + 1;
      if (m_axi_wvalid && m_axi_wready) beat <= m_axi_wlast ? 0 : beat + 1;
      if (m_axi_wvalid && m_axi_wready && m_axi_wlast) bursts_sent <= bursts_sent + 1;
      if (m_axi_bvalid && m_axi_bready) writes_done <= writes_done + 1;
      is_giving <= m_axi_wvalid && !m_axi_wready;
    end
endmodule

module stage #(
    parameter int WIDTH = 1
) (
    input logic clk, reset,
    input logic in_valid, out_ready,
    output logic in_ready, out_valid,
    input logic [WIDTH-1:0] in_data,
    output logic [WIDTH-1:0] out_data
);
  assign in_ready = !out_valid || out_ready;
  always @(posedge clk)
    if (reset) out_valid <= 0;
    else if (in_ready) {out_valid, out_data} <= {in_valid, in_data};
endmodule

// A register on each channel.
module bridge (
    input logic clk, reset,
    `AXI_PORTS(s_axi_, input, output),
    `AXI_PORTS(m_axi_, output, input)
);
  stage #(47) aw (clk, reset, s_axi_awvalid, m_axi_awready, s_axi_awready, m_axi_awvalid,
                  {s_axi_awid, s_axi_awaddr, s_axi_awlen, s_axi_awsize, s_axi_awburst},
                  {m_axi_awid, m_axi_awaddr, m_axi_awlen, m_axi_awsize, m_axi_awburst});
  stage #(47) ar (clk, reset, s_axi_arvalid, m_axi_arready, s_axi_arready, m_axi_arvalid,
                  {s_axi_arid, s_axi_araddr, s_axi_arlen, s_axi_arsize, s_axi_arburst},
                  {m_axi_arid, m_axi_araddr, m_axi_arlen, m_axi_arsize, m_axi_arburst});
  stage #(5) w (clk, reset, s_axi_wvalid, m_axi_wready, s_axi_wready, m_axi_wvalid,
                {s_axi_wstrb, s_axi_wlast}, {m_axi_wstrb, m_axi_wlast});
  stage #(4) b (clk, reset, m_axi_bvalid, s_axi_bready, m_axi_bready, s_axi_bvalid,
                {m_axi_bid, m_axi_bresp}, {s_axi_bid, s_axi_bresp});
  stage #(5) r (clk, reset, m_axi_rvalid, s_axi_rready, m_axi_rready, s_axi_rvalid,
                {m_axi_rid, m_axi_rresp, m_axi_rlast}, {s_axi_rid, s_axi_rresp, s_axi_rlast});
endmodule

// Serves one read and one write at a time, each after `latency` cycles. It stores nothing.
module ram (
    input logic clk, reset,
    input int latency,
    `AXI_PORTS(s_axi_, input, output)
);
  logic is_reading = 0, is_writing = 0, has_data = 0;
  logic [7:0] beats_left = 0;
  int read_wait = 0, write_wait = 0;

  assign {s_axi_arready, s_axi_awready, s_axi_wready} = {!is_reading, !is_writing, is_writing && !has_data};
  assign {s_axi_rvalid, s_axi_rlast, s_axi_rresp} = {is_reading && read_wait == 0, beats_left == 0, 2'd0};
  assign {s_axi_bvalid, s_axi_bresp} = {has_data && write_wait == 0, 2'd0};

  always @(posedge clk)
    if (!reset) begin
      if (read_wait > 0) read_wait <= read_wait - 1;
      if (write_wait > 0) write_wait <= write_wait - 1;
      if (s_axi_arvalid && s_axi_arready)
        {is_reading, s_axi_rid, beats_left, read_wait} <= {1'b1, s_axi_arid, s_axi_arlen, latency};
      if (s_axi_rvalid && s_axi_rready) {is_reading, beats_left} <= {!s_axi_rlast, beats_left - 8'd1};
      if (s_axi_awvalid && s_axi_awready) {is_writing, s_axi_bid} <= {1'b1, s_axi_awid};
      if (s_axi_wvalid && s_axi_wready && s_axi_wlast) {has_data, write_wait} <= {1'b1, latency};
      if (s_axi_bvalid && s_axi_bready) {is_writing, has_data} <= 0;
    end
endmodule
