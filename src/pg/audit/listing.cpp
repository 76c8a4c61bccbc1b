#include "pg/audit/listing.hpp"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/array.h>
}

namespace pdr::pg {

Field checked_text(std::string_view text) {
  const Field checked = text_field(text);
  char* bytes = VARDATA(DatumGetPointer(checked.value));
  for (int at = 0, size = static_cast<int>(text.size());; poll_at(at)) {
    at += pg_encoding_verifymbstr(GetDatabaseEncoding(), bytes + at, size - at);
    if (at == size) return checked;
    bytes[at] = '?';
  }
}

Field checked_texts(const std::vector<std::string>& texts) {
  Vector<Datum> elements;
  for (const std::string& text : texts) elements.push_back(checked_text(text).value);
  return field(PointerGetDatum(call([&] {
    return construct_array(elements.data(), static_cast<int>(elements.size()), TEXTOID, -1, false,
                           TYPALIGN_INT);
  })));
}

}  // namespace pdr::pg
