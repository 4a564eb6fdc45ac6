/* simtrack for SystemC: make a simtrack::systemc::tracker in sc_main, before the modules. */
#ifndef SIMTRACK_SYSTEMC_HPP
#define SIMTRACK_SYSTEMC_HPP

#include <simtrack/systemc/fifo.hpp>
#include <simtrack/systemc/locks.hpp>
#include <simtrack/systemc/probe.hpp>
#include <simtrack/systemc/signals.hpp>
#include <simtrack/systemc/tracker.hpp>

#endif
