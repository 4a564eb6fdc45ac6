# The adapters are sources that a user's own tools compile or run, so nothing here needs those tools.
include_HEADERS += src/adapters/cpp/simtrack.hpp

include src/adapters/python/files.mk
include src/adapters/systemc/files.mk
include src/adapters/systemverilog/files.mk
