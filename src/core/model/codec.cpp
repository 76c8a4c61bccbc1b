#include "core/model/codec.hpp"

#include <cmath>

#include "core/base/decimal.hpp"
#include "core/base/error.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

// Maps values to ascending whole numbers, whose differences are what is stored. Coding 0 uses a
// value's bits. Coding k + 1 uses the value times 10^k, which makes rounded data far smaller.
class Coding {
 public:
  explicit Coding(std::uint64_t coding)
      : scale_(coding == 0 ? 0 : power_of_ten(static_cast<int>(coding - 1))) {}

  static constexpr std::uint64_t kLast = kMostExactDecimals + 1;

  static std::uint64_t best_for(Doubles values) {
    if (values.empty()) return 0;
    // A few values are enough to show that data are not rounded.
    const double largest = std::max(-values.front(), values.back());
    const auto fits = [&](int places) {
      return places <= kMostExactDecimals && largest * power_of_ten(places) < 1e14;
    };
    if (!fits(decimal_places(values.last(std::min<std::size_t>(values.size(), 16))))) return 0;
    const int places = decimal_places(values);
    if (!fits(places)) return 0;
    const Coding coding(places + 1);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (coding.value_of(coding.key_of(values[i])) != values[i]) return 0;
      poll_at(i);
    }
    return places + 1;
  }

  [[nodiscard]] std::uint64_t key_of(double value) const {
    if (scale_ == 0) return ordered_key(value);
    const auto whole = static_cast<std::int64_t>(value * scale_ + std::copysign(0.5, value));
    return static_cast<std::uint64_t>(whole) ^ kSign;
  }

  [[nodiscard]] double value_of(std::uint64_t key) const {
    if (scale_ == 0) return from_ordered_key(key) + 0.0;
    return static_cast<double>(static_cast<std::int64_t>(key ^ kSign)) / scale_;
  }

 private:
  static constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  double scale_;
};

Options stored_options(std::string_view text) {
  try {
    return parse_options(text);
  } catch (const Error& error) {
    damaged(error.what());
  }
}

void put_coded(ByteWriter& writer, const Sample& sample, std::uint64_t coding_number) {
  writer.put_number(static_cast<std::uint64_t>(sample.invalid));
  writer.put_number(sample.size());
  if (sample.empty()) return;

  const Coding coding(coding_number);
  std::uint64_t previous = coding.key_of(sample.values[0]) - 1;
  writer.put_number(coding_number);
  writer.put_number(previous);
  std::array<std::uint64_t, kBlock> steps;
  std::array<std::uint64_t, kBlock> repeats;
  for (std::size_t start = 0; start < sample.size(); start += kBlock) {
    const std::size_t size = std::min(kBlock, sample.size() - start);
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t key = coding.key_of(sample.values[start + i]);
      steps[i] = key - previous - 1;
      repeats[i] = static_cast<std::int64_t>(sample.counts[start + i]) - 1;
      previous = key;
    }
    writer.put_block({steps.data(), size});
    writer.put_block({repeats.data(), size});
    poll_at(start + size - 1);
  }
}

}  // namespace

Encoder::Encoder(const Sample& sample, const Options& options, std::string cutoffs)
    : sample_(sample.within(options.lowest_valid(), options.highest_valid())),
      cutoffs_(std::move(cutoffs)),
      options_(to_text(options)),
      coding_(Coding::best_for(sample_.values)) {
  check_rows(sample_.invalid);
  ByteWriter measure;
  put_content(measure);
  size_ = kHeaderSize + measure.size();
}

void Encoder::write(char* bytes) const {
  ByteWriter writer(bytes + kHeaderSize);
  put_content(writer);
  write_header(kModelKind, {bytes, size_});
}

void Encoder::put_content(ByteWriter& writer) const {
  writer.put_text(cutoffs_);
  writer.put_text(options_);
  put_coded(writer, sample_, coding_);
}

void put_sample(ByteWriter& writer, const Sample& sample) {
  check_rows(sample.invalid);
  put_coded(writer, sample, Coding::best_for(sample.values));
}

std::string_view substance_of(std::string_view bytes) {
  digest_in(kModelKind, bytes);
  ByteReader reader(bytes.substr(kHeaderSize));
  reader.text();
  return bytes.substr(bytes.size() - reader.remaining());
}

Tally read_tally(ByteReader& reader) {
  constexpr auto kMostCount = static_cast<std::uint64_t>(kMostRows);
  Tally tally;
  const std::uint64_t invalid = reader.number();
  const std::uint64_t distinct = reader.number();
  // A block takes at least two bytes, so a false size cannot claim much memory.
  if (invalid > kMostCount || distinct > kMostDistinct ||
      distinct > reader.remaining() / 2 * kBlock) {
    damaged("its sizes are impossible");
  }
  tally.invalid = static_cast<double>(invalid);

  if (distinct > 0) {
    const std::uint64_t coding_number = reader.number();
    if (coding_number > Coding::kLast) damaged("its coding of values is not known");
    const Coding coding(coding_number);
    std::uint64_t key = reader.number();
    tally.values.resize(distinct);
    tally.counts.resize(distinct);
    std::array<std::uint64_t, kBlock> steps;
    std::array<std::uint64_t, kBlock> repeats;
    double previous = -HUGE_VAL;
    std::uint64_t rows = 0;
    for (std::size_t start = 0; start < distinct; start += kBlock) {
      const std::size_t size = std::min<std::size_t>(kBlock, distinct - start);
      reader.block({steps.data(), size});
      reader.block({repeats.data(), size});
      for (std::size_t i = 0; i < size; ++i) {
        key += steps[i] + 1;
        const double value = coding.value_of(key);
        if (!(value > previous)) damaged("its values are out of order");
        if (repeats[i] >= kMostCount - rows) damaged("it has too many rows");
        rows += repeats[i] + 1;
        tally.values[start + i] = previous = value;
        tally.counts[start + i] = static_cast<double>(static_cast<std::int64_t>(repeats[i]) + 1);
      }
      poll_at(start + size - 1);
    }
    tally.rows = static_cast<double>(rows);
  }
  return tally;
}

StoredTally decode(std::string_view bytes) {
  verified_content(kModelKind, bytes);
  ByteReader reader(substance_of(bytes));
  StoredTally stored{stored_options(reader.text()), read_tally(reader)};
  const Doubles values = stored.tally.values;
  if (!values.empty() && (values.front() < stored.options.lowest_valid() ||
                          values.back() > stored.options.highest_valid())) {
    damaged("it holds a value that is not valid");
  }
  if (reader.remaining() > 0) damaged("it has bytes after its end");
  return stored;
}

}  // namespace pdr
