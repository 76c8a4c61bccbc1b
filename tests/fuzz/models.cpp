// The readers of pdr_model and pdr_options. Any bytes must be refused with an Error, or give
// something that writes back as itself and can be asked every question.
#include <cstdint>
#include <string>

#include "core/fit/curve.hpp"
#include "core/fit/cutoffs.hpp"
#include "core/fit/summary.hpp"
#include "core/model/model.hpp"
#include "core/model/stored_cutoffs.hpp"
#include "fuzz/target.hpp"

namespace pdr::fuzz {
namespace {

std::string encoded(const Sample& sample, const Options& options) {
  const Encoder encoder(sample, options, stored_cutoffs_for(sample, options));
  std::string bytes(encoder.size(), '\0');
  encoder.write(bytes.data());
  return bytes;
}

void read_model(std::string_view bytes) {
  Model model(bytes);
  cutoffs_in(bytes, kDefaultLevel);
  const StoredTally again = decode(encoded(model.stored.tally.sample(), model.stored.options));
  require(again.tally.values == model.stored.tally.values);
  require(again.tally.counts == model.stored.tally.counts);

  Fit& fit = model.fit;
  require(Summary(fit).rows == again.tally.rows);
  clusters_of(fit, kDefaultLevel);
  const Cutoffs cutoffs(fit, kDefaultLevel);
  for (const double x : curve_points(fit, 16)) {
    const double rank = fit.rank(x);
    require(fit.density(x) >= 0 && rank > 0 && rank <= 1);
    require(cutoffs.sure_flag(x).value_or(rank <= kDefaultLevel) == (rank <= kDefaultLevel));
  }
}

void read_options(std::string_view text) {
  const Options options = parse_options(text);
  require(parse_options(to_text(options)) == options);
}

}  // namespace

void try_input(std::string_view input) {
  refusing_allowed([&] { read_options(input); });
  refusing_allowed([&] { read_model(input); });
  refusing_allowed([&] { read_model(with_header(kModelKind, input)); });
  refusing_allowed([&] {
    ByteReader reader(input);
    static_cast<void>(Cutoffs(reader).sure_flag(1));
  });
}

std::vector<std::string> seeds() {
  std::vector<std::string> seeds = {"bandwidth=2, lower_limit=-1e3, upper_limit=9"};
  for (const char* options : {"", "adjust=0.5, scale=log", "bandwidth=1e-3, upper_limit=1e9"}) {
    for (const double step : {1.0, 0.125, 1e-7 / 3}) {
      Vector<double> values;
      for (int i = 0; i < 300; ++i) values.push_back(1 + step * (i * i % 541));
      const Tally tally = tally_of(values);
      seeds.push_back(encoded(tally.sample(), parse_options(options)).substr(kHeaderSize));
    }
  }
  return seeds;
}

}  // namespace pdr::fuzz
