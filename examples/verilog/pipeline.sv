// A pipeline that knows nothing of simtrack: fetch -> queue -> decode -> execute.
// Every fourth instruction is a divide, which holds execute for several cycles.
`timescale 1ns / 1ns

module fetch #(
    parameter int COUNT = 100
) (
    input logic clk,
    input logic reset,
    output logic valid,
    input logic ready,
    output logic [15:0] instruction
);
  assign valid = instruction < 16'(COUNT);

  always_ff @(posedge clk)
    if (reset) instruction <= 0;
    else if (valid && ready) instruction <= instruction + 1;
endmodule

module fifo #(
    parameter int DEPTH = 4
) (
    input logic clk,
    input logic reset,
    input logic in_valid,
    output logic in_ready,
    input logic [15:0] in_data,
    output logic out_valid,
    input logic out_ready,
    output logic [15:0] out_data
);
  logic [15:0] entries[DEPTH];
  int written, read;

  assign in_ready = written - read < DEPTH;
  assign out_valid = written != read;
  assign out_data = entries[read%DEPTH];

  always_ff @(posedge clk)
    if (reset) begin
      written <= 0;
      read <= 0;
    end else begin
      if (in_valid && in_ready) begin
        entries[written%DEPTH] <= in_data;
        written <= written + 1;
      end
      if (out_valid && out_ready) read <= read + 1;
    end
endmodule

// Holds one instruction: for a cycle, or for DIVIDE_CYCLES if it is a divide.
module stage #(
    parameter int DIVIDE_CYCLES = 1
) (
    input logic clk,
    input logic reset,
    input logic in_valid,
    output logic in_ready,
    input logic [15:0] in_data,
    output logic out_valid,
    input logic out_ready,
    output logic [15:0] out_data
);
  logic full;
  int cycles_left;

  assign out_valid = full && cycles_left == 0;
  assign in_ready = !full || (out_valid && out_ready);

  always_ff @(posedge clk)
    if (reset) full <= 0;
    else if (in_ready) begin
      full <= in_valid;
      out_data <= in_data;
      cycles_left <= in_data[1:0] == 3 ? DIVIDE_CYCLES - 1 : 0;
    end else if (cycles_left > 0) cycles_left <= cycles_left - 1;
endmodule

module pipeline #(
    parameter int COUNT = 100
) (
    input logic clk,
    input logic reset,
    output logic retire,
    output logic [15:0] result
);
  logic fetched_valid, fetched_ready, queued_valid, queued_ready, decoded_valid, decoded_ready;
  logic [15:0] fetched_data, queued_data, decoded_data;

  fetch #(.COUNT(COUNT)) fetch (
      .clk, .reset, .valid(fetched_valid), .ready(fetched_ready), .instruction(fetched_data));
  fifo queue (
      .clk, .reset, .in_valid(fetched_valid), .in_ready(fetched_ready), .in_data(fetched_data),
      .out_valid(queued_valid), .out_ready(queued_ready), .out_data(queued_data));
  stage decode (
      .clk, .reset, .in_valid(queued_valid), .in_ready(queued_ready), .in_data(queued_data),
      .out_valid(decoded_valid), .out_ready(decoded_ready), .out_data(decoded_data));
  stage #(.DIVIDE_CYCLES(6)) execute (
      .clk, .reset, .in_valid(decoded_valid), .in_ready(decoded_ready), .in_data(decoded_data),
      .out_valid(retire), .out_ready(1'b1), .out_data(result));
endmodule
