// The inside of every monitor: hands `bits` to the library at each rising edge of `clk`.

// verilator tracing_off
// verilator lint_off TIMESCALEMOD
// verilator lint_off UNUSED
module simtrack_probe #(
    parameter string PROTOCOL = "",
    parameter string SIGNALS = "",  // names what is in `{bits, reset}`, from its lowest bit
    parameter int WIDTH = 1,
    // The monitor's own parameters.
    parameter string FROM = "",
    parameter string TO = "",
    parameter string PATH = "",
    parameter string AFTER = "",
    parameter string BEFORE = "",
    parameter int KEY_LSB = 0,
    parameter int KEY_WIDTH = 0,
    parameter int DEPTH = 0,
    parameter int DATA_WIDTH = 0
) (
    input logic clk,
    input logic reset,
    input logic busy,  // something is offered. If not, only the lowest 63 bits are looked at
    input logic [WIDTH-1:0] bits
);
  import "DPI-C" context function chandle simtrack_dpi_probe_new(
    string path, string protocol, string signals, int words, string from, string to, string place,
    string after, string ahead_of, int key_lsb, int key_width, int depth, int data_width);
  import "DPI-C" function void simtrack_dpi_word(chandle handle, int index, longint unsigned word);
  import "DPI-C" function bit simtrack_dpi_sample(chandle handle, bit cycle, bit offers, longint unsigned word);
  import "DPI-C" function void simtrack_dpi_settle();
  export "DPI-C" function simtrack_dpi_last_edge;

  localparam int WORDS = WIDTH / 64 + 1;
  chandle self = simtrack_dpi_probe_new($sformatf("%m"), PROTOCOL, SIGNALS, WORDS, FROM, TO, PATH, AFTER, BEFORE,
                                        KEY_LSB, KEY_WIDTH, DEPTH, DATA_WIDTH);
  bit is_off, sampled, parity;

  function automatic bit simtrack_take_sample();
    logic [64*WORDS-1:0] words = (64 * WORDS)'({bits, reset});
    if (busy) for (int i = 1; i < WORDS; i++) simtrack_dpi_word(self, i, words[64*i+:64]);
    return simtrack_dpi_sample(self, parity, busy, words[63:0]);
  endfunction

  always @(posedge clk)
    if (!is_off) begin
      is_off  <= !simtrack_take_sample();
      sampled <= !sampled;
    end

  // By now every monitor on this clock has had its turn.
  always @(posedge sampled or negedge sampled) simtrack_dpi_settle();

  // $fatal stops Verilator in the middle of an edge. The parity tells whether we had had our turn.
  always @(negedge clk) parity <= !parity;

  function void simtrack_dpi_last_edge();
    if (clk) void'(simtrack_take_sample());
  endfunction
endmodule
// verilator lint_on UNUSED
// verilator lint_on TIMESCALEMOD
