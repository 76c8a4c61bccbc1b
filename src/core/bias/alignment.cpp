#include "core/bias/alignment.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <string>

#include "core/base/error.hpp"
#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr std::size_t kMostColumns = 1'000'000;
constexpr std::size_t kMostSequences = 4'000'000'000;  // the counts have 32 bits
constexpr std::size_t kMostKept = 900'000'000;         // a worker's state must fit in one value
constexpr std::size_t kBlockSize = 1 << 19;

// A residue's code is its place here. O is pyrrolysine, and U is selenocysteine or uracil.
constexpr std::string_view kResidues = "ACDEFGHIKLMNPQRSTVWYOU";
constexpr std::uint8_t kGap = kResidues.size();
constexpr std::uint8_t kAmbiguous = kGap + 1;
constexpr std::uint8_t kForeign = kAmbiguous + 1;
constexpr std::size_t kCodes = kForeign + 1;

using CodeTable = std::array<std::uint8_t, 256>;

constexpr CodeTable table_of(std::string_view residues, std::string_view ambiguous) {
  CodeTable codes{};
  codes.fill(kForeign);
  for (const char c : std::string_view("-.~*?")) codes[c] = kGap;
  for (const char c : ambiguous) codes[c] = codes[c - 'A' + 'a'] = kAmbiguous;
  for (const char c : residues) codes[c] = codes[c - 'A' + 'a'] = kResidues.find(c);
  return codes;
}

constexpr CodeTable kProteinCodes = table_of(kResidues, "BJXZ");
constexpr CodeTable kNucleotideCodes = [] {
  CodeTable codes = table_of("ACGT", "BDHKMNRSVWXY");
  codes['U'] = codes['u'] = codes['T'];
  return codes;
}();

auto coder_for(Alphabet alphabet) {
  const CodeTable& codes = alphabet == Alphabet::protein ? kProteinCodes : kNucleotideCodes;
  return [&codes](char c) { return codes[static_cast<unsigned char>(c)]; };
}

constexpr std::uint32_t bits_of(std::string_view letters) {
  std::uint32_t bits = 0;
  for (const char c : letters) bits |= 1U << kProteinCodes[c];
  return bits;
}

void check_letters(std::string_view sequence, Alphabet alphabet) {
  const std::size_t at =
      std::ranges::find(sequence, kForeign, coder_for(alphabet)) - sequence.begin();
  if (at == sequence.size()) return;
  throw Error(Fault::bad_argument,
              "character " + std::to_string(at + 1) + " of the sequence " + in_quotes(sequence) +
                  " is neither a " + (alphabet == Alphabet::protein ? "residue" : "nucleotide") +
                  " nor a gap",
              "Give one aligned sequence a row, without its name or any header.");
}

void check_limit(std::size_t count, std::size_t limit, const char* things, const char* hint) {
  if (count <= limit) return;
  throw Error(Fault::too_large,
              "an alignment has more than " + std::to_string(limit) + " " + things, hint);
}

template <class Count>
using Residues = std::span<const Count, kGap>;

constexpr auto distinct_in = [](auto column) {
  return static_cast<double>(std::ranges::count_if(column, [](auto count) { return count > 0; }));
};

constexpr auto entropy_of = [](auto column) {
  const double total = std::accumulate(column.begin(), column.end(), 0.0);
  double bits = 0;
  for (const double count : column) {
    if (count > 0) bits += count / total * math::log2(total / count);
  }
  return bits;
};

template <class Count, class Measure>
std::optional<double> mean_over_columns(const Vector<Count>& counts, Measure measure) {
  double sum = 0;
  double columns = 0;
  for (std::size_t j = 0; j < counts.size() / kCodes; poll_at(j++)) {
    const Residues<Count> column(&counts[j * kCodes], kGap);
    if (distinct_in(column) == 0) continue;
    sum += measure(column);
    ++columns;
  }
  return columns > 0 ? std::optional(sum / columns) : std::nullopt;
}

}  // namespace

Neff parse_neff(std::string_view name) {
  if (name == "distinct") return Neff::distinct;
  if (name == "weighted") return Neff::weighted;
  throw Error(Fault::bad_argument, "method " + in_quotes(name) + " is unknown",
              "method must be 'distinct' or 'weighted'.");
}

Alphabet parse_alphabet(std::string_view name) {
  if (name == "protein") return Alphabet::protein;
  if (name == "rna" || name == "dna") return Alphabet::nucleotide;
  throw Error(Fault::bad_argument, "alphabet " + in_quotes(name) + " is unknown",
              "alphabet must be 'protein', 'rna' or 'dna'.");
}

void Alignment::admit(std::size_t sequences, std::size_t columns, Neff method, Alphabet alphabet) {
  if (sequences_ == 0) {
    check_limit(columns, kMostColumns, "columns", "Give one aligned sequence a row.");
    counts_.assign(columns * kCodes, 0);
    columns_ = columns;
    method_ = method;
    alphabet_ = alphabet;
  }
  if (columns != columns_) {
    throw Error(
        Fault::bad_argument,
        "aligned sequences differ in length: " + std::to_string(std::min(columns, columns_)) +
            " and " + std::to_string(std::max(columns, columns_)),
        "Group by alignment. In A3M, first remove the insertions with "
        "regexp_replace(sequence, '[a-z.]', '', 'g').");
  }
  if (method != method_) {
    throw Error(Fault::bad_argument, "method differs within a group: 'distinct' and 'weighted'",
                "Give every row of a group the same method.");
  }
  if (alphabet != alphabet_) {
    throw Error(Fault::bad_argument,
                "alphabet differs within a group: 'protein' and 'rna' or 'dna'",
                "Give every row of a group the same alphabet.");
  }
  sequences_ += sequences;
  check_limit(sequences_, kMostSequences, "sequences", "Use a random part of them.");
  if (method == Neff::weighted) {
    check_limit(sequences_ * columns, kMostKept, "letters, the limit for a weighted NEFF",
                "Use a random part of the sequences, or the default method.");
  }
}

void Alignment::add(std::string_view sequence, Neff method, Alphabet alphabet) {
  sequence = trimmed(sequence);
  // A header or a stray character is a better reason to give than the length that it causes.
  if (sequence.size() != columns_) check_letters(sequence.substr(0, kMostColumns), alphabet);
  admit(1, sequence.size(), method, alphabet);

  const auto code_of = coder_for(alphabet);
  std::uint32_t* column = counts_.data();
  std::uint32_t codes_seen = 0;
#pragma GCC unroll 4
  for (const char c : sequence) {
    const std::uint8_t code = code_of(c);
    ++column[code];
    codes_seen |= 1U << code;
    column += kCodes;
  }
  if (codes_seen >> kForeign != 0) check_letters(sequence, alphabet);
  codes_seen_ |= codes_seen;
  if (method == Neff::weighted) keep(sequence);
}

void Alignment::keep(std::string_view sequence) {
  if (blocks_.empty() || blocks_.back().size() + columns_ > kBlockSize) blocks_.emplace_back();
  Codes& block = blocks_.back();
  block.resize(block.size() + columns_);
  std::ranges::transform(sequence, block.end() - std::ssize(sequence), coder_for(alphabet_));
}

// Henikoff's weights, in HH-suite's form. They are summed as whole numbers, so that the order of
// the rows cannot show.
Vector<std::uint64_t> Alignment::weighted_counts() const {
  constexpr double kLeastWeight = 1e-6;
  constexpr double kExtraLength = 30;
  Vector<double> shares(counts_.size(), 0.0);
  for (std::size_t j = 0; j < columns_; poll_at(j++)) {
    const Residues<std::uint32_t> column(&counts_[j * kCodes], kGap);
    const double distinct = distinct_in(column);
    for (std::size_t code = 0; code < kGap; ++code) {
      if (column[code] > 0) shares[j * kCodes + code] = 1 / (column[code] * distinct);
    }
  }
  const double units = 0x1p63 / (kLeastWeight * static_cast<double>(sequences_) +
                                 static_cast<double>(columns_) / kExtraLength);
  Vector<std::uint64_t> sums(counts_.size(), 0);
  for (const Codes& block : blocks_) {
    poll();
    for (std::size_t start = 0; start < block.size(); start += columns_) {
      const std::uint8_t* codes = &block[start];
      double share = 0;
      int length = 0;
      for (std::size_t j = 0; j < columns_; ++j) {
        share += shares[j * kCodes + codes[j]];
        length += codes[j] < kGap ? 1 : 0;
      }
      const auto weight =
          static_cast<std::uint64_t>((kLeastWeight + share / (length + kExtraLength)) * units);
      for (std::size_t j = 0; j < columns_; ++j) sums[j * kCodes + codes[j]] += weight;
    }
  }
  return sums;
}

void Alignment::notice_doubtful_letters() const {
  const auto has = [this](std::string_view letters) {
    return (codes_seen_ & bits_of(letters)) != 0;
  };
  if (alphabet_ == Alphabet::protein && (codes_seen_ & ~bits_of("ACGTUNX-")) == 0 &&
      (has("N") || (has("T") && has("U")))) {
    host.notice("an alignment with only the letters of nucleotides was read as protein",
                "With the alphabet 'rna' or 'dna', T is U, and N is no residue.");
  } else if (has("X")) {
    host.notice(std::string("ambiguous letters (") +
                    (alphabet_ == Alphabet::protein ? "B, J, X, Z" : "all but A, C, G, T, U") +
                    ") in an alignment count as gaps",
                "Replace them with - to silence this.");
  }
}

std::optional<double> Alignment::entropy() const {
  notice_doubtful_letters();
  return mean_over_columns(counts_, entropy_of);
}

std::optional<double> Alignment::neff() const {
  notice_doubtful_letters();
  if (method_ == Neff::distinct) return mean_over_columns(counts_, distinct_in);
  return mean_over_columns(weighted_counts(), [](auto column) {
    return std::min(math::exp2(entropy_of(column)), distinct_in(column));
  });
}

void Alignment::write(ByteWriter& writer) const {
  writer.put_number(sequences_);
  writer.put_number(columns_);
  writer.put_number(static_cast<std::size_t>(method_));
  writer.put_number(static_cast<std::size_t>(alphabet_));
  writer.put_number(codes_seen_);
  writer.put_array(counts_);
  writer.put_number(blocks_.size());
  for (const Codes& block : blocks_) writer.put_array(block);
}

void Alignment::merge(ByteReader& reader) {
  const std::size_t sequences = reader.number();
  const std::size_t columns = reader.number();
  const auto method = static_cast<Neff>(reader.number());
  admit(sequences, columns, method, static_cast<Alphabet>(reader.number()));
  codes_seen_ |= reader.number();
  std::ranges::transform(counts_, reader.array<std::uint32_t>(), counts_.begin(), std::plus());
  for (std::size_t blocks = reader.number(); blocks > 0; --blocks) {
    blocks_.push_back(reader.array<std::uint8_t>());
  }
}

}  // namespace pdr
