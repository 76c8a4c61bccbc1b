#include "pg/model/type.hpp"

#include <memory>
#include <utility>

#include "core/base/error.hpp"
#include "core/model/codec.hpp"
#include "core/model/stored_cutoffs.hpp"

extern "C" {
#include <common/base64.h>
}

namespace pdr::pg {
namespace {

#if PG_VERSION_NUM >= 180000
using Byte = uint8;
#else
using Byte = char;
#endif

// Base64 has four letters for each group of three bytes.
constexpr std::size_t kGroupsPerPoll = 1 << 14;

char* to_base64(std::string_view bytes) {
  auto* text = static_cast<char*>(allocate((bytes.size() + 2) / 3 * 4 + 1));
  char* end = text;
  for (std::size_t at = 0; at < bytes.size(); at += 3 * kGroupsPerPoll) {
    poll();
    const auto size = static_cast<int>(std::min(3 * kGroupsPerPoll, bytes.size() - at));
    end +=
        pg_b64_encode(reinterpret_cast<const Byte*>(&bytes[at]), size, end, pg_b64_enc_len(size));
  }
  *end = '\0';
  return text;
}

// PostgreSQL's decoder ignores the spare bits of a last letter, so the bytes are encoded again.
bool decodes_exactly(std::string_view letters, char* bytes, std::size_t size) {
  if (pg_b64_decode(letters.data(), static_cast<int>(letters.size()),
                    reinterpret_cast<Byte*>(bytes),
                    static_cast<int>(size)) != static_cast<int>(size)) {
    return false;
  }
  const std::unique_ptr<char, void (*)(void*)> again(to_base64({bytes, size}), pfree);
  return letters == again.get();
}

Vector<char> from_base64(std::string_view text) {
  constexpr const char* kHint = "Copy it again whole, on one line.";
  if (text.size() % 4 != 0) {
    throw Error(Fault::bad_text,
                "the model " + in_quotes(text) + " is cut short: it has " +
                    std::to_string(text.size()) + " characters",
                kHint);
  }
  const std::size_t padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  Vector<char> bytes(text.size() / 4 * 3 - padding);
  for (std::size_t group = 0, step = kGroupsPerPoll; 4 * group < text.size();) {
    const std::string_view letters = text.substr(4 * group, 4 * step);
    if (decodes_exactly(letters, &bytes[3 * group], std::min(3 * step, bytes.size() - 3 * group))) {
      group += step;
    } else if (std::exchange(step, 1) == 1) {  // first narrow the damage down to one group
      throw Error(Fault::bad_text,
                  "the model is damaged: " + in_quotes(letters) + " at character " +
                      std::to_string(4 * group + 1) + " is not base64",
                  kHint);
    }
  }
  return bytes;
}

void check_model(std::string_view bytes) {
  decode(bytes);
  cutoffs_in(bytes, kDefaultLevel);
}

}  // namespace

// The text form is a third larger, and must fit in one value too.
void check_stored_size(std::size_t distinct, std::size_t bytes) {
  constexpr std::size_t kLargest = 750'000'000;
  if (bytes <= kLargest) return;
  throw Error(Fault::too_large,
              "a model of " + std::to_string(distinct) + " distinct values would take " +
                  std::to_string(bytes / 1'000'000) +
                  " MB, and only 750 MB fit PostgreSQL's 1 GB limit for a value as text",
              "Round the values, as in round(x::numeric, 6), or use smaller groups.");
}

Datum stored_in(FunctionCallInfo fcinfo, void (*check)(std::string_view bytes)) {
  const Vector<char> bytes = from_base64(trimmed(PG_GETARG_CSTRING(0)));
  try {
    check({bytes.data(), bytes.size()});
  } catch (const Error& error) {
    throw Error(Fault::bad_text, error.what(), error.hint());
  }
  return varlena_of({bytes.data(), bytes.size()});
}

Datum stored_recv(FunctionCallInfo fcinfo, void (*check)(std::string_view bytes)) {
  const std::string_view bytes = whole_message(PG_GETARG_DATUM(0));
  check(bytes);
  return varlena_of(bytes);
}

PDR_FUNCTION(pdr_stored_out) { PG_RETURN_CSTRING(to_base64(bytes_of(PG_GETARG_DATUM(0)))); }

PDR_FUNCTION(pdr_stored_send) { return varlena_of(bytes_of(PG_GETARG_DATUM(0))); }

PDR_FUNCTION(pdr_model_in) { return stored_in(fcinfo, check_model); }

PDR_FUNCTION(pdr_model_recv) { return stored_recv(fcinfo, check_model); }

}  // namespace pdr::pg
