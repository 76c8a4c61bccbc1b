// Points in, flags out: all the x and then all the y. With the argument `given`, the conditional
// flags.
#include <string_view>

#include "core/conditional/rows.hpp"
#include "timer.hpp"

int main(int argc, char** argv) {
  const bool given = argc > 3 && std::string_view(argv[1]) == "given";
  return pdr::bench::time_job(argc, argv, [=](pdr::Doubles values, std::vector<double>& flags) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    const pdr::Vector<double> xs(values.begin(), middle);
    const pdr::Vector<double> ys(middle, values.end());
    flags.resize(xs.size());
    const auto fill = [&](auto flag_of) {
      for (std::size_t row = 0; row < flags.size(); ++row)
        flags[row] = flag_of(row) == true ? 1 : 0;
    };
    if (given) {
      const pdr::ConditionalRows rows(xs, ys, {});
      fill([&](std::size_t row) { return rows.rank(row).flag(pdr::kDefaultLevel); });
    } else {
      pdr::PointRows rows(xs, ys, {});
      fill([&](std::size_t row) { return rows.flag(row, pdr::kDefaultLevel); });
    }
  });
}
