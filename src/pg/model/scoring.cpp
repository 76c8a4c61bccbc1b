// pdr_density, pdr_rank and pdr_flag of a value against a stored model.
#include "core/model/stored_cutoffs.hpp"
#include "pg/model/memo.hpp"
#include "pg/model/stored.hpp"
#include "pg/runtime/notices.hpp"

namespace pdr::pg {
namespace {

// Cut-offs take a pass over the model, which a level that changes with every row cannot repay.
constexpr int kMostCutoffs = 8;

// The widest range of a model that is surely not flagged. Most values lie in it.
struct WidestRange {
  double level;
  double low;
  double high;
};

std::optional<double> score(StoredModel& model, double x, double (Fit::*question)(double)) {
  return model.use([=](Model& opened) -> std::optional<double> {
    if (opened.fit.empty() && opened.fit.is_valid(x)) return std::nullopt;
    return (opened.fit.*question)(x);
  });
}

Datum answer(FunctionCallInfo fcinfo, double (Fit::*question)(double)) {
  StoredModel model(fcinfo, 0);
  const auto result = score(model, CallSite::of(fcinfo).value(1, PG_GETARG_DATUM(1)), question);
  if (!result) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*result);
}

Datum flag_by_rank(FunctionCallInfo fcinfo, StoredModel& model, double x, double level) {
  const double rows = model.use([](Model& opened) { return opened.fit.sample().rows; });
  const std::optional<double> rank = score(model, x, &Fit::rank);
  if (!rank || (*rank > 0 && !can_judge(rows, level)))
    return too_small_to_flag(fcinfo, rows, level);
  PG_RETURN_BOOL(*rank <= level);
}

}  // namespace

PDR_FUNCTION(pdr_model_density) { return answer(fcinfo, &Fit::density); }

PDR_FUNCTION(pdr_model_rank) { return answer(fcinfo, &Fit::rank); }

PDR_FUNCTION(pdr_model_flag) {
  CallSite& site = CallSite::of(fcinfo);
  const double x = site.value(1, PG_GETARG_DATUM(1));
  const double level = site.setting(PG_GETARG_DATUM(2));
  const std::optional<Digest> name = name_of(PG_GETARG_DATUM(0));
  auto& ranges = Memo<WidestRange>::of(site);
  const WidestRange* widest = name ? ranges.find(*name) : nullptr;
  const bool known = widest != nullptr && widest->level == level;
  if (known && x >= widest->low && x <= widest->high) PG_RETURN_BOOL(false);

  check_level(level);
  StoredModel model(PG_GETARG_DATUM(0), site);
  Cached<Cutoffs> cutoffs = model.remembered<Cutoffs>(level);
  if (!cutoffs && std::ranges::count(kStoredLevels, level) > 0) {
    const auto stored = cutoffs_in(Detoasted(PG_GETARG_DATUM(0), kFrontSize).bytes(), level);
    if (stored) cutoffs.emplace(*stored);
  }
  if (!cutoffs && model.use([](Model& opened) { return opened.cutoffs_made >= kMostCutoffs; })) {
    return flag_by_rank(fcinfo, model, x, level);
  }
  remember(cutoffs, model, [=](Model& opened) {
    ++opened.cutoffs_made;
    return Cutoffs(opened.fit, level);
  });
  const Ranges& unflagged = cutoffs->surely_unflagged();
  if (name && !known) ranges.put(*name, {level, unflagged.widest_low, unflagged.widest_high});
  if (const auto flag = cutoffs->sure_flag(x)) PG_RETURN_BOOL(*flag);
  if (!cutoffs->can_judge()) return too_small_to_flag(fcinfo, cutoffs->valid_rows(), level);
  PG_RETURN_BOOL(model.use([&](Model& opened) { return cutoffs->flag(opened.fit, x); }));
}

}  // namespace pdr::pg
