// Connections for a port whose signals share a prefix:
//
//   bind top simtrack_axi #(.FROM("cpu"), .TO("ram"), .ID_WIDTH(4)) memory (.clk, .reset, `SIMTRACK_AXI(mem_));
`ifndef SIMTRACK_SVH
`define SIMTRACK_SVH

`define SIMTRACK_AXI_LITE(p) \
    .awvalid(p``awvalid), .awready(p``awready), .awaddr(p``awaddr), \
    .wvalid(p``wvalid), .wready(p``wready), .wstrb(p``wstrb), \
    .bvalid(p``bvalid), .bready(p``bready), .bresp(p``bresp), \
    .arvalid(p``arvalid), .arready(p``arready), .araddr(p``araddr), \
    .rvalid(p``rvalid), .rready(p``rready), .rresp(p``rresp)

`define SIMTRACK_AXI(p) `SIMTRACK_AXI_LITE(p), \
    .awid(p``awid), .awlen(p``awlen), .awsize(p``awsize), .awburst(p``awburst), .wlast(p``wlast), .bid(p``bid), \
    .arid(p``arid), .arlen(p``arlen), .arsize(p``arsize), .arburst(p``arburst), .rlast(p``rlast), .rid(p``rid)

`endif
