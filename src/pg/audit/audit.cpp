// The functions that read a whole relation: pdr_audit, pdr_audit_rows and pdr_audit_fit.
#include <algorithm>

#include "core/base/error.hpp"
#include "pg/audit/notes.hpp"
#include "pg/audit/ranked.hpp"
#include "pg/audit/table_audit.hpp"

namespace pdr::pg {
namespace {

// The arguments after those of a Source.
constexpr int kSettings = 5;
constexpr int kTop = 6;

// A cell with a lower score is ordinary, and a sentence about it would only mislead.
constexpr double kNotableScore = 2;

std::optional<int64> top_in(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(kTop)) return std::nullopt;
  const int64 top = PG_GETARG_INT64(kTop);
  if (top < 0) out_of_range("top", static_cast<double>(top), "0 or more");
  return top;
}

// What orders the rows that tie. An address changes with the order of the rows, so it comes last.
struct TieBreak {
  TieBreak(const Source& source, const Inspector& inspector, Index row)
      : key(inspector.key_of(row)),
        content(inspector.hash_of(row)),
        is_address(source.key_kind == Source::KeyKind::address) {}

  [[nodiscard]] Place after(Place place) const {
    return place.then(is_address ? content : 0).then(key.value_or("")).then(content);
  }

  std::optional<std::string> key;
  std::uint64_t content;
  bool is_address;
};

void put(RankedTable& table, const Place& place, const Listing& listing) {
  table.put(place, [&](Field priority) { add_listing(table, priority, listing); });
}

}  // namespace

PDR_FUNCTION(pdr_audit) {
  const std::optional<int64> top = top_in(fcinfo);
  RankedTable table(fcinfo, top);
  Source source(fcinfo->args);
  TableAudit audit(source, fcinfo->args[kSettings], {});
  const auto floor = [&] { return top ? table.floor() : audit.model().likely_score(); };

  std::uint64_t count = 0;
  for (const Listing& listing : column_listings(audit.model())) {
    const Place place = Place(listing.score).then(0).then(count++);
    if (listing.score >= floor() && table.admit(place)) put(table, place, listing);
  }
  audit.inspect([&](Inspector& inspector) {
    inspector.inspect(floor(), [&](Index row, std::span<Suspect> suspects) {
      std::optional<TieBreak> ties;
      for (const Suspect& suspect : suspects) {
        if (suspect.rules.empty() && suspect.score() < floor()) continue;
        if (!ties) ties.emplace(source, inspector, row);
        const Place place = ties->after(Place(suspect.score()).then(1 + suspect.column()));
        if (!table.admit(place)) continue;
        Listing listing = inspector.describe(suspect);
        listing.key = ties->key;
        put(table, place, listing);
      }
    });
  });
  table.finish();
  return 0;
}

PDR_FUNCTION(pdr_audit_rows) {
  RankedTable table(fcinfo, top_in(fcinfo));
  Source source(fcinfo->args);
  TableAudit audit(source, fcinfo->args[kSettings], {});
  audit.inspect([&](Inspector& inspector) {
    // A row's lesser errors belong to its columns, however high its worst must be.
    const double floor = std::min(table.floor(), audit.model().likely_score());
    inspector.inspect(floor, [&](Index row, std::span<Suspect> suspects) {
      std::ranges::sort(suspects, is_worse);
      const double score = suspects.empty() ? 0 : suspects[0].score();
      const TieBreak ties(source, inspector, row);
      const Place place = ties.after(Place(score));
      if (!table.admit(place)) return;

      std::vector<std::string> columns;
      std::string message;
      if (score >= kNotableScore || inspector.is_likely(score)) {
        message = inspector.describe(suspects[0]).message;
        for (const Suspect& suspect : suspects) {
          if (&suspect != suspects.data() && !inspector.is_likely(suspect.score())) break;
          if (!suspect.column_name.empty()) columns.emplace_back(suspect.column_name);
        }
      }
      table.put(place, [&](Field priority) {
        table.add({priority, text_or_null(ties.key), float_field(score), checked_texts(columns),
                   nonempty_text(message), field(BoolGetDatum(inspector.is_likely(score)))});
      });
    });
  });
  table.finish();
  return 0;
}

PDR_FUNCTION(pdr_audit_fit) {
  Source source(fcinfo->args);
  const TableAudit audit(source, fcinfo->args[kSettings], {Notes::of(source).bytes()});
  const Vector<char> bytes = audit.model().bytes();
  return varlena_of({bytes.data(), bytes.size()});
}

}  // namespace pdr::pg
