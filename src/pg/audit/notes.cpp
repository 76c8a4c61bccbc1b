#include "pg/audit/notes.hpp"

#include "core/base/archive.hpp"
#include "pg/audit/portable.hpp"

extern "C" {
#include <access/htup_details.h>
#include <mb/pg_wchar.h>
#include <utils/guc.h>
}

namespace pdr::pg {

Notes Notes::of(const Source& source) {
  Notes notes;
  bool needs_settings = false;
  const auto input_for = [&](const Term& term) -> Input {
    if (term.tree == nullptr) return {term.name, false};
    const Portable portable = make_portable(source.relation, term.tree, term.name);
    needs_settings = needs_settings || portable.depends_on_settings;
    return {portable.text, true};
  };
  notes.encoding = GetDatabaseEncodingName();
  for (std::size_t i = 0; i < source.columns.size(); ++i) {
    const bool is_skipped = source.specs[i].type == ColumnType::skipped;
    notes.columns.push_back(is_skipped ? Input() : input_for(source.columns[i]));
  }
  if (source.key_kind != Source::KeyKind::address) {
    for (const Term& part : source.key) notes.key.push_back(input_for(part));
  }
  notes.key_is_whole_row = source.layout.key_is_whole_row;
  for (std::size_t i = 0; i < source.rules.size(); ++i) {
    notes.rules.push_back({source.layout.rules[i].rule, input_for(source.rules[i])});
  }
  for (std::size_t i = 0; needs_settings && i < kExpressionSettings.size(); ++i) {
    notes.settings.emplace_back(
        call([=] { return GetConfigOption(kExpressionSettings[i], false, false); }));
  }
  return notes;
}

Notes Notes::of(const TableModel& model) {
  require_stored(model.host_notes().size() == 1, "it does not say how to read a row");
  ByteReader reader(model.host_notes()[0]);
  Notes notes;
  Loader{reader}(notes);
  require_stored(
      reader.remaining() == 0 && notes.columns.size() == model.specs().size() &&
          notes.key.size() <= MaxHeapAttributeNumber &&
          notes.rules.size() <= MaxHeapAttributeNumber &&
          (notes.settings.empty() || notes.settings.size() == kExpressionSettings.size()),
      "its notes on how to read a row do not suit it");
  return notes;
}

HostString Notes::bytes() const {
  ByteWriter measure;
  Saver{measure}(*this);
  HostString bytes(measure.size(), '\0');
  ByteWriter writer(bytes.data());
  Saver{writer}(*this);
  return bytes;
}

}  // namespace pdr::pg
