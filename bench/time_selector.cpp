// Values in, a bandwidth out. The first argument names the selector.
#include "core/density/bandwidth.hpp"
#include "core/tally/accumulator.hpp"
#include "timer.hpp"

int main(int argc, char** argv) {
  return pdr::bench::time_job(argc, argv, [&](pdr::Doubles values, std::vector<double>& h) {
    pdr::Options options;
    pdr::set_option(options, "selector", argv[1]);
    h = {pdr::choose_bandwidth(pdr::tally_of_rows(values).sample(), options)};
  });
}
