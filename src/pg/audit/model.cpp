// The type pdr_table_model, and the functions that take one.
#include <algorithm>

#include "pg/audit/binding.hpp"
#include "pg/audit/inspector.hpp"
#include "pg/model/stored.hpp"
#include "pg/model/type.hpp"

extern "C" {
#include <access/htup_details.h>
#include <utils/typcache.h>
}

namespace pdr::pg {
namespace {

struct OpenedModel {
  static constexpr char kKind = TableModel::kKind;

  explicit OpenedModel(std::string_view bytes)
      : model(bytes), notes(Notes::of(model)), auditor(model) {}

  TableModel model;
  Notes notes;
  Auditor auditor;

  // Unlike a digest, which can be forged, this is never another model's.
  static inline std::uint64_t opened = 0;
  std::uint64_t serial = ++opened;
};

void check_model(std::string_view bytes) { Notes::of(TableModel(bytes)); }

// Those of one call site. A join may bring a few models in turn.
class Bindings {
 public:
  Binding& find(const OpenedModel& opened, HeapTupleHeader row, MemoryContext parent) {
    const Oid type = HeapTupleHeaderGetTypeId(row);
    const int32 modifier = HeapTupleHeaderGetTypMod(row);
    const Key key(opened.serial,
                  call([=] { return assign_record_type_identifier(type, modifier); }));
    const auto found = std::ranges::find(keys_.begin(), keys_.begin() + size_, key);
    if (found != keys_.begin() + size_) return *bindings_[found - keys_.begin()];

    if (memory_ == nullptr) {
      memory_ =
          call([=] { return AllocSetContextCreate(parent, "pdr rows", ALLOCSET_DEFAULT_SIZES); });
    } else if (size_ == kMost) {
      MemoryContextReset(memory_);
      size_ = 0;
    }
    const MemoryScope scope(memory_);
    TupleDesc columns = call([=] { return lookup_rowtype_tupdesc_copy(type, modifier); });
    bindings_[size_] = new Binding(opened.model, opened.notes, columns);
    keys_[size_] = key;
    return *bindings_[size_++];
  }

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;  // of the model and of the row's type
  static constexpr std::size_t kMost = 256;

  MemoryContext memory_ = nullptr;
  std::size_t size_ = 0;
  std::array<Key, kMost> keys_{};
  std::array<Binding*, kMost> bindings_{};
};

std::vector<Listing> findings_of(OpenedModel& opened, const Binding& row) {
  std::vector<Listing> listings;
  Inspector inspector(opened.model, opened.auditor, row.reader(), row.batch(), row.tags());
  inspector.inspect(opened.model.likely_score(), [&](Index only, std::span<Suspect> suspects) {
    std::ranges::sort(suspects, is_worse);
    for (const Suspect& suspect : suspects) {
      listings.emplace_back(inspector.describe(suspect)).key = inspector.key_of(only);
    }
  });
  return listings;
}

struct ColumnLine {
  std::string name;
  std::string type;
  ColumnSummary summary;
};

}  // namespace

PDR_FUNCTION(pdr_table_model_in) { return stored_in(fcinfo, check_model); }

PDR_FUNCTION(pdr_table_model_recv) { return stored_recv(fcinfo, check_model); }

PDR_FUNCTION(pdr_audit_row) {
  CallSite& site = CallSite::of(fcinfo);
  HeapTupleHeader row = call([=] { return PG_GETARG_HEAPTUPLEHEADER(1); });
  const std::vector<Listing> listings =
      Stored<OpenedModel>(fcinfo, 0).use([&](OpenedModel& opened) {
        Binding& binding = site.state<Bindings>().find(opened, row, site.context());
        binding.read(row);
        return findings_of(opened, binding);
      });

  // Most rows have no findings, and an empty set is cheaper than an empty table.
  if (Node* result = fcinfo->resultinfo; listings.empty() && result && IsA(result, ReturnSetInfo)) {
    castNode(ReturnSetInfo, result)->isDone = ExprEndResult;
    PG_RETURN_NULL();
  }
  ResultTable table(fcinfo);
  int64 priority = 0;
  for (const Listing& listing : listings) {
    add_listing(table, field(Int64GetDatum(++priority)), listing);
  }
  return 0;
}

PDR_FUNCTION(pdr_audit_columns) {
  ResultTable table(fcinfo);
  const auto lines = Stored<OpenedModel>(fcinfo, 0).use([](const OpenedModel& opened) {
    std::vector<ColumnLine> lines;
    for (const ColumnSpec& spec : opened.model.specs()) {
      lines.push_back({std::string(spec.name), std::string(spec.type_name),
                       opened.model.summary(static_cast<Index>(lines.size()))});
    }
    return lines;
  });
  for (const auto& [name, type, summary] : lines) {
    std::vector<std::string> predictors;
    for (const Index other : summary.predictors) predictors.push_back(lines[other].name);
    table.add({checked_text(name), checked_text(type), nonempty_text(summary.read_as),
               checked_texts(predictors), float_field(summary.explained),
               nonempty_text(summary.why_skipped)});
  }
  return 0;
}

}  // namespace pdr::pg
