// A tally and its options as the bytes of a stored model.
// docs/model-format.md describes the format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/bytes.hpp"
#include "core/density/options.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

constexpr char kModelKind = 'R';

struct StoredTally {
  Options options;
  Tally tally;
};

// Encodes in two steps, so that the bytes can be refused or placed before they are written.
class Encoder {
 public:
  // Invalid values are stored only as a count. The sample must outlive the encoder.
  Encoder(const Sample& sample, const Options& options, std::string cutoffs = {});

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t distinct() const { return sample_.size(); }
  void write(char* bytes) const;

 private:
  void put_content(ByteWriter& writer) const;

  Sample sample_;
  std::string cutoffs_;
  std::string options_;
  std::uint64_t coding_;
  std::size_t size_;
};

// The values and counts alone, as a part of something larger.
void put_sample(ByteWriter& writer, const Sample& sample);
Tally read_tally(ByteReader& reader);

// Throws unless the bytes are a whole, consistent model.
StoredTally decode(std::string_view bytes);

// The bytes after the stored cut-offs, which are the same for the same rows and options.
std::string_view substance_of(std::string_view bytes);

}  // namespace pdr
