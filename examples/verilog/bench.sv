// Runs the pipeline, and counts for itself what the monitors should find.
`timescale 1ns / 1ns

module bench;
  import simtrack_pkg::*;

  localparam int COUNT = 100;
  logic clk = 0, reset = 1, retire;
  logic [15:0] result;
  int fetched = 0, retired = 0, fetch_stalls = 0, decode_stalls = 0;

  pipeline #(.COUNT(COUNT)) core (.*);

  bind pipeline simtrack_channel #(.FROM("fetch"), .TO("queue"), .WIDTH(16), .BEFORE("queue")) to_queue (
      .clk, .reset, .valid(fetched_valid), .ready(fetched_ready), .data(fetched_data));
  bind pipeline simtrack_channel #(.FROM("queue"), .TO("decode"), .WIDTH(16), .AFTER("queue")) to_decode (
      .clk, .reset, .valid(queued_valid), .ready(queued_ready), .data(queued_data));
  bind pipeline simtrack_channel #(.FROM("decode"), .TO("execute"), .WIDTH(16), .AFTER("to_decode")) to_execute (
      .clk, .reset, .valid(decoded_valid), .ready(decoded_ready), .data(decoded_data));
  bind fifo simtrack_fifo #(.DEPTH(DEPTH), .WIDTH(16)) track (
      .clk, .reset, .push(in_valid && in_ready), .pop(out_valid && out_ready), .data(in_data));

  chandle self = simtrack_entity_at($sformatf("%m"));
  chandle progress = simtrack_monitor_new(self, "retired", "instructions");

  initial forever #5 clk = !clk;
  initial #20 reset = 0;

  always @(posedge clk)
    if (!reset) begin
      if (core.fetched_valid && core.fetched_ready) fetched <= fetched + 1;
      if (core.fetched_valid && !core.fetched_ready) fetch_stalls <= fetch_stalls + 1;
      if (core.decoded_valid && !core.decoded_ready) decode_stalls <= decode_stalls + 1;
      if (retire) begin
        assert (result == 16'(retired));
        retired <= retired + 1;
        simtrack_add(progress);
      end
      if (retired == COUNT) $finish;
    end

  final begin
    $display("fetched %0d, retired %0d", fetched, retired);
    $display("fetch stalled for %0d cycles, decode for %0d", fetch_stalls, decode_stalls);
  end
endmodule
