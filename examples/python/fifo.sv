// A FIFO of four words, with valid and ready at each end.
module fifo (
    input  logic       clk,
    input  logic       in_valid,
    output logic       in_ready,
    input  logic [7:0] in_data,
    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data
);
  logic [7:0] words[4];
  logic [2:0] written = 0, read = 0;

  assign in_ready  = (written ^ read) != 3'b100;
  assign out_valid = written != read;
  assign out_data  = words[read[1:0]];

  always @(posedge clk) begin
    if (in_valid && in_ready) begin
      words[written[1:0]] <= in_data;
      written <= written + 1;
    end
    if (out_valid && out_ready) read <= read + 1;
  end
endmodule
