// One monitor for each AXI port, on the slave's side. Neither the system nor its bench is edited.
`include "simtrack.svh"

bind bridge simtrack_axi #(.FROM("^.cpu"), .TO("."), .ID_WIDTH(2)) s_axi (.clk, .reset, `SIMTRACK_AXI(s_axi_));
bind ram simtrack_axi #(.FROM("^.bridge"), .TO("."), .ID_WIDTH(2)) s_axi (.clk, .reset, `SIMTRACK_AXI(s_axi_));
