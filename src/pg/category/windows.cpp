// pdr_category_rank and pdr_category_flag.
#include "core/category/categories.hpp"
#include "core/fit/ranking.hpp"
#include "pg/model/stored.hpp"
#include "pg/runtime/notices.hpp"
#include "pg/runtime/partition.hpp"

namespace pdr::pg {
namespace {

constexpr Index kNull = UINT32_MAX;

struct RankedRows {
  Vector<Index> categories;  // of each row
  Vector<double> ranks;      // of each category
  double rows;               // that are not NULL

  [[nodiscard]] std::optional<double> rank(std::size_t row) const {
    return categories[row] == kNull ? std::nullopt : std::optional(ranks[categories[row]]);
  }
};

const RankedRows& ranked_rows(Partition& partition) {
  return partition.shared<RankedRows>(1, [&] {
    Vector<Index> of_rows(partition.size());
    Categories categories;
    partition.read(1, [&](std::size_t row, const NullableDatum* name) {
      of_rows[row] = name->isnull ? kNull : categories.add(Detoasted(name->value).bytes());
    });
    return RankedRows{std::move(of_rows), categories.ranks(), categories.rows()};
  });
}

}  // namespace

PDR_FUNCTION(pdr_category_rank) {
  Partition partition(fcinfo);
  const std::optional<double> rank = ranked_rows(partition).rank(partition.current_row());
  if (!rank) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*rank);
}

PDR_FUNCTION(pdr_category_flag) {
  Partition partition(fcinfo);
  const std::optional<double> level = partition.setting(1);
  if (!level) PG_RETURN_NULL();
  check_level(*level);
  const RankedRows& ranked = ranked_rows(partition);
  const std::optional<double> rank = ranked.rank(partition.current_row());
  if (!rank) PG_RETURN_NULL();
  if (!can_judge(ranked.rows, *level)) return too_small_to_flag(fcinfo, ranked.rows, *level);
  PG_RETURN_BOOL(*rank <= *level);
}

}  // namespace pdr::pg
