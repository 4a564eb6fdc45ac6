// Designs for verilog.sh, in one model so that it compiles once. harness.cpp drives it, with a clock of
// 10 ns whose first rising edge is at 5 ns. +ending=NAME says how the run ends, on its 401st edge.
`timescale 1ns / 1ps

// Offers and takes at random, and keeps its own record of every cycle.
module traffic #(
    parameter bit [31:0] SEED = 1
) (
    input logic clk,
    input logic reset
);
  localparam int DEPTH = 3;
  logic [31:0] random = SEED;
  logic [71:0] sent = 0;
  logic valid = 0;
  int held = 0, stalls = 0;
  wire pop = random[9] && (held > 0 || valid);
  wire ready = held < DEPTH || pop;

  always @(posedge clk) begin
    random <= random * 1664525 + 1013904223 + (random >> 16);
    if (!valid || ready) valid <= random[20:19] != 0;
    if (reset) held <= 0;
    else begin
      held <= held + int'(valid && ready) - int'(pop);
      if (valid && ready) sent <= sent + 1;
      if (valid && !ready) stalls <= stalls + 1;
    end
  end

  final $display("%m sent %0d, stalled %0d, holds %0d", sent, stalls, held);
endmodule

module calls (
    input logic clk,
    input int cycle
);
  import simtrack_pkg::*;

  chandle self = simtrack_entity_at($sformatf("%m"));
  chandle queue = simtrack_entity_new(self, "queue");
  chandle work = simtrack_lane_new(self, "work");
  chandle level = simtrack_monitor_new(self, "level", "V");
  simtrack_object packet, reply;
  simtrack_activity job;
  simtrack_wait idle;

  initial begin
    automatic chandle same = simtrack_entity_at($sformatf("%m"));
    simtrack_metadata("seed", "7");
    simtrack_capacity(queue, 4);
    simtrack_connect(same, queue);
    #1.5 simtrack_log(same, SIMTRACK_LEVEL_INFO, "100%s between edges");
    simtrack_instant(simtrack_lane_new(simtrack_entity_at("TOP.cases.\\odd.name::x .inner"), "marks"), "odd");
  end

  // verilator lint_off BLKSEQ
  always @(posedge clk)
    case (cycle)
      1: begin
        packet = simtrack_object_new(self, "packet", 64);
        reply = simtrack_object_new(self, "reply", 8, packet);
        simtrack_object_int(self, packet, "offset", -4);
        simtrack_object_hex(self, packet, "address", 64'h8000_0000);
        simtrack_object_string(self, packet, "way", "east");
        simtrack_move(queue, packet);
        idle = simtrack_wait_begin(queue, SIMTRACK_WAIT_STARVED, '{self, queue}, "idle");
        simtrack_block(self, queue, "full");
        job = simtrack_begin(work, "job", packet);
        simtrack_value(level, 1.5);
      end
      2: begin
        simtrack_exit(queue, packet);
        simtrack_object_end(queue, packet);
        simtrack_object_drop(queue, reply);
        simtrack_unblock(self);
        simtrack_end(work, job);
        simtrack_state(work, "idle");
        simtrack_add(level);
        simtrack_sample(level, 9.0);
        simtrack_wait_end(queue, idle);
      end
      3: begin
        simtrack_state(work, "");
        simtrack_set_occupancy(queue, 3);
        simtrack_exit(queue);
        simtrack_flush();
        if (simtrack_entity_on(self, SIMTRACK_LEVEL_DEBUG)) $display("debug is on");
        if ($test$plusargs("mistake")) simtrack_exit(self);
        if ($test$plusargs("pause")) simtrack_pause();
      end
      4: if ($test$plusargs("pause")) simtrack_resume();
      5: if ($test$plusargs("dump")) simtrack_dump();
      default: ;
    endcase
  // verilator lint_on BLKSEQ

  final simtrack_log(self, SIMTRACK_LEVEL_INFO, "final");
endmodule

module cases (
    input logic clk
);
  import simtrack_pkg::*;

  int cycle = 0;
  string ending = "finish";
  initial void'($value$plusargs("ending=%s", ending));
  chandle edges = simtrack_lane_new(simtrack_entity_at($sformatf("%m")), "edges");

  always @(posedge clk) begin
    cycle <= cycle + 1;
    simtrack_instant(edges, "edge");
    if (cycle >= 399) $display("edge %0d", cycle + 1);
    if (cycle == 400) begin
      if (ending == "finish" || ending == "twice") $finish;
      if (ending == "twice") $finish;
      if (ending == "fatal") $fatal(1, "gave up");
      if (ending == "stop") $stop;
      assert (ending != "immediate");
    end
  end
  assert property (@(posedge clk) !(cycle == 400 && ending == "concurrent"));

  calls calls (.*);
  for (genvar i = 0; i < 2; i++) begin : port
    traffic #(.SEED(i + 1)) unit (.clk, .reset(cycle == 200));
  end

  bind traffic simtrack_channel #(.FROM("source"), .TO("."), .WIDTH(72)) offered (
      .clk, .reset, .valid, .ready, .data(sent));
  bind traffic simtrack_fifo #(.DEPTH(DEPTH), .WIDTH(72)) track (
      .clk, .reset, .push(valid && ready), .pop, .data(sent));

  // A transfer on every edge, to count edges by.
  simtrack_channel steady (.clk, .reset(1'b0), .valid(1'b1), .ready(1'b1), .data(cycle));
  // One sender, whose two channels stall in turn with an overlap. The second beat is withdrawn.
  simtrack_channel #(.FROM("fork"), .TO("left")) to_left (
      .clk, .reset(1'b0), .valid(cycle inside {[10 : 14]}), .ready(cycle == 14), .data('0));
  simtrack_channel #(.FROM("fork")) to_right (
      .clk, .reset(1'b0), .valid(cycle inside {[12 : 16]}), .ready(1'b0), .data('0));
  // Wired wrongly: two pops before any push, then pushes and no pop.
  simtrack_fifo #(.DEPTH(1), .PATH("miswired")) bad (
      .clk, .reset(1'b0), .push(cycle inside {[2 : 30]}), .pop(cycle < 2), .data('0));
endmodule
