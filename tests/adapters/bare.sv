// A channel that takes one beat in four, for a harness that has no time and for a SystemC platform.
module bare (
    input logic clk,
    input logic reset
);
  int cycle = 0;
  always @(posedge clk) cycle <= reset ? 0 : cycle + 1;
  simtrack_channel #(.FROM("source"), .TO("sink")) link (
      .clk, .reset, .valid(cycle >= 4), .ready(cycle % 4 == 3), .data(cycle));
endmodule
