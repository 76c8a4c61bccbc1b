// Values in, flags out.
#include "core/fit/column.hpp"
#include "timer.hpp"

int main(int argc, char** argv) {
  return pdr::bench::time_job(argc, argv, [](pdr::Doubles values, std::vector<double>& flags) {
    pdr::Column column({values.begin(), values.end()}, {});
    flags.resize(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      flags[row] = column.flag(row, pdr::kDefaultLevel).value_or(false) ? 1 : 0;
    }
  });
}
