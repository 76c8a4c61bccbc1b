#include "core/model/stored_cutoffs.hpp"

namespace pdr {
namespace {

// The letter in the header names the rules that made the cut-offs. Take the next letter whenever a
// change of method can change a flag. Release 0.1.0 wrote 'C'.
constexpr char kRules = 'D';
constexpr std::size_t kKindAt = 2;  // in a header

// A smaller model opens in microseconds. For a larger one, this serial step would take as long
// as all the rest of a parallel fit's.
constexpr std::size_t kFewestValues = 256;
constexpr std::size_t kMostValues = 2'000'000;

// Other estimators have too many cut-offs, or bandwidths that vary in their last digits by CPU.
bool is_plain(const Options& options) {
  return options.selector == Selector::iqr && options.kernel == Kernel::gaussian &&
         options.adaptive == Adaptive::none && !options.discrete && !options.period;
}

}  // namespace

std::string stored_cutoffs_for(const Sample& sample, const Options& options) {
  const Sample valid = sample.within(options.lowest_valid(), options.highest_valid());
  if (valid.size() < kFewestValues || valid.size() > kMostValues || !is_plain(options)) return {};
  constexpr std::size_t kLongest = kFrontSize - kHeaderSize - 2;  // its length takes two bytes
  Fit fit(valid, options);
  std::string bytes(kHeaderSize, '\0');
  for (const double level : kStoredLevels) {
    const Cutoffs cutoffs(fit, level);
    ByteWriter measure;
    cutoffs.write(measure);
    if (bytes.size() + measure.size() > kLongest) continue;
    bytes.resize(bytes.size() + measure.size());
    ByteWriter writer(&bytes[bytes.size() - measure.size()]);
    cutoffs.write(writer);
  }
  write_header(kRules, bytes);
  return bytes;
}

std::optional<Cutoffs> cutoffs_in(std::string_view front, double level) {
  const std::string_view bytes = ByteReader(front.substr(0, kFrontSize).substr(kHeaderSize)).text();
  std::optional<Cutoffs> found;
  if (bytes.empty()) return found;
  const char rules = bytes.size() > kKindAt ? bytes[kKindAt] : kRules;
  ByteReader reader(verified_content(rules, bytes));
  while (rules == kRules && reader.remaining() > 0) {
    Cutoffs cutoffs(reader);
    if (cutoffs.level() == level) found = std::move(cutoffs);
  }
  return found;
}

}  // namespace pdr
