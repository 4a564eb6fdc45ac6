# The adapters are sources that a user's own tools compile, so nothing here needs those tools.
include_HEADERS += src/adapters/cpp/simtrack.hpp

include src/adapters/systemc/files.mk
include src/adapters/systemverilog/files.mk
