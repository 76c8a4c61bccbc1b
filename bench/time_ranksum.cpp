// Two samples in, as the halves of one array, and z out.
#include "core/bias/ranksum.hpp"
#include "core/tally/accumulator.hpp"
#include "timer.hpp"

int main(int argc, char** argv) {
  return pdr::bench::time_job(argc, argv, [](pdr::Doubles values, std::vector<double>& z) {
    const pdr::Tally sample = pdr::tally_of_rows(values.first(values.size() / 2));
    const pdr::Tally other = pdr::tally_of_rows(values.subspan(values.size() / 2));
    z = {pdr::rank_sum(sample.sample(), other.sample()).z};
  });
}
