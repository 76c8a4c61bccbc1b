// Columns of texts for the tests of the audit.
#pragma once

#include <string>
#include <vector>

#include "core/audit/table.hpp"
#include "core/base/archive.hpp"

namespace pdr::test {

using Strings = std::vector<std::string>;

inline Strings strings_of(std::size_t count, const auto& make) {
  Strings all;
  for (std::size_t i = 0; i < count; ++i) all.emplace_back(make(i));
  return all;
}

inline Cells cells_of(const Strings& texts) {
  Cells cells;
  for (const std::string& text : texts) cells.texts.add(text);
  cells.is_null.assign(texts.size(), 0);
  return cells;
}

inline std::string saved(const auto& object) {
  ByteWriter measure;
  Saver{measure}(object);
  std::string bytes(measure.size(), 0);
  ByteWriter writer(bytes.data());
  Saver{writer}(object);
  return bytes;
}

template <class T>
T loaded(std::string_view bytes) {
  ByteReader reader(bytes);
  T object;
  Loader{reader}(object);
  return object;
}

}  // namespace pdr::test
