#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/bytes.hpp"

namespace pdr {

enum class Neff : std::uint8_t { distinct, weighted };
enum class Alphabet : std::uint8_t { protein, nucleotide };

Neff parse_neff(std::string_view name);
Alphabet parse_alphabet(std::string_view name);

// A multiple sequence alignment whose rows come one at a time. It holds only each column's counts,
// unless the weighted NEFF is wanted, which takes a second pass over the sequences.
class Alignment {
 public:
  // Every sequence must have the same length and give the same method and alphabet.
  void add(std::string_view sequence, Neff method, Alphabet alphabet = Alphabet::protein);

  // Entropy and NEFF are means over the columns that hold a residue, and empty if none does. Both
  // give a notice if letters were left out, or may have been misread.
  [[nodiscard]] std::optional<double> entropy() const;
  [[nodiscard]] std::optional<double> neff() const;

  void write(ByteWriter& writer) const;
  void merge(ByteReader& reader);

 private:
  using Codes = Vector<std::uint8_t>;

  void admit(std::size_t sequences, std::size_t columns, Neff method, Alphabet alphabet);
  void notice_doubtful_letters() const;
  void keep(std::string_view sequence);
  [[nodiscard]] Vector<std::uint64_t> weighted_counts() const;

  std::size_t sequences_ = 0;
  std::size_t columns_ = 0;
  Neff method_ = Neff::distinct;
  Alphabet alphabet_ = Alphabet::protein;
  std::uint32_t codes_seen_ = 0;  // a bit for each code
  Vector<std::uint32_t> counts_;  // the letters of each code in each column
  Vector<Codes> blocks_;          // whole sequences, for the weighted NEFF
};

}  // namespace pdr
