// pdr_match and pdr_match_weight.
#include "core/base/error.hpp"
#include "core/bias/match.hpp"
#include "core/bias/weights.hpp"
#include "pg/model/stored.hpp"
#include "pg/runtime/notices.hpp"
#include "pg/runtime/partition.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {
namespace {

void notice(const std::string& message, const char* hint) {
  call([&] { ereport(NOTICE, (errmsg("%s", message.c_str()), errhint("%s", hint))); });
}

void report(const Uncovered& uncovered, const std::string& what, const char* hint) {
  notice("no " + what + " covers " + to_text(std::round(1000 * uncovered.share) / 10) +
             "% of the target; the largest such part is from " + to_text(uncovered.low) + " to " +
             to_text(uncovered.high),
         hint);
}

// Notices are limited, since a query may have a million partitions.
struct NoticesLeft {
  int count = 20;
};

void report(const Match& match, CallSite& site) {
  int& left = site.state<NoticesLeft>().count;
  if (left == 0 || (match.uncovered.share == 0 && !match.is_poor)) return;
  if (match.uncovered.share > 0) {
    report(match.uncovered, "candidate",
           "The nearest candidates stand in for it. Add candidates, or filter the target alike.");
  }
  if (match.is_poor) {
    notice("the rows drawn are at a Kolmogorov-Smirnov distance of " +
               to_text(std::round(1000 * match.distance) / 1000) + " from the target",
           "Too few candidates are like the target. Add some, or draw fewer rows.");
  }
  if (--left == 0) {
    notice("further partitions that match poorly are not reported",
           "Compare the rows drawn with the target by pdr_ranksum.");
  }
}

// The last three arguments of pdr_match. NULL in any of them is the same as in all.
struct Request {
  Digest target;
  int64 size;
  int64 seed;

  bool operator==(const Request&) const = default;
};

std::optional<Request> request_in(const NullableDatum* arguments, CallSite& site) {
  if (arguments[0].isnull || arguments[1].isnull || arguments[2].isnull) return std::nullopt;
  return Request{digest_of(Model::kKind, arguments[0].value, site),
                 DatumGetInt64(arguments[1].value), DatumGetInt64(arguments[2].value)};
}

[[noreturn]] void requests_differ(const std::optional<Request>& a,
                                  const std::optional<Request>& b) {
  std::string what = "target_model differs within a partition";
  if (!a || !b) {
    what = "target_model, size or seed is NULL in only some rows of a partition";
  } else if (a->size != b->size) {
    what = "size differs within a partition: " + std::to_string(a->size) + " and " +
           std::to_string(b->size);
  } else if (a->seed != b->seed) {
    what = "seed differs within a partition: " + std::to_string(a->seed) + " and " +
           std::to_string(b->seed);
  }
  throw Error(Fault::bad_argument, what, "Partition by what sets it.");
}

using Answers = Vector<std::optional<bool>>;

Answers answers_for(FunctionCallInfo fcinfo, Partition& partition) {
  CallSite& site = partition.site();
  const int model = PG_NARGS() - 3;  // the place of target_model
  const bool has_clusters = model == 2;
  std::array<NullableDatum, 3> first{};
  call([&] {
    for (int i = 0; i < 3; ++i) {
      first[i].value = WinGetFuncArgCurrent(PG_WINDOW_OBJECT(), model + i, &first[i].isnull);
    }
  });
  const std::optional<Request> request = request_in(first.data(), site);
  // The model is opened now, since reading the other rows overwrites this one.
  std::optional<StoredModel> target;
  if (request) target.emplace(first[0].value, site).use([](Model& /*opened*/) {});

  Vector<double> rows(partition.size());
  Answers answers(rows.size());
  Clusters clusters;
  if (has_clusters) clusters.of_row.resize(rows.size());
  const bool may_differ =
      !site.is_fixed(model) || !site.is_fixed(model + 1) || !site.is_fixed(model + 2);
  partition.read(may_differ ? PG_NARGS() : model, [&](std::size_t row, const NullableDatum* x) {
    const bool is_null = x[0].isnull || (has_clusters && x[1].isnull);
    rows[row] = is_null ? NAN : site.value(0, x->value);
    if (!is_null && has_clusters) clusters.of_row[row] = clusters.names.add(bytes_of(x[1].value));
    if (!is_null && request) answers[row] = false;
    if (!may_differ) return;
    if (const auto own = request_in(x + model, site); own != request) requests_differ(request, own);
  });
  if (!request || !target) return answers;

  const Match drawn = target->use([&](Model& opened) {
    const MemoryScope scope(partition.memory());
    return match(rows, opened.fit, request->size, request->seed,
                 has_clusters ? &clusters : nullptr);
  });
  for (std::size_t row = 0; row < rows.size(); poll_at(row++)) {
    if (drawn.is_drawn[row] != 0) answers[row] = true;
  }
  report(drawn, site);
  return answers;
}

// A digest that names a pair of models, and differs when they change places.
Digest joined(const Digest& a, const Digest& b) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  return {a[0] * kOdd + b[0], a[1] * kOdd + b[1]};
}

}  // namespace

// (x, [cluster,] target_model, size, seed)
PDR_FUNCTION(pdr_match_window) {
  Partition partition(fcinfo);
  const auto& answers =
      partition.shared<Answers>(PG_NARGS(), [&] { return answers_for(fcinfo, partition); });
  const std::optional<bool> answer = answers[partition.current_row()];
  if (!answer) PG_RETURN_NULL();
  PG_RETURN_BOOL(*answer);
}

// (sample_model, target_model, x [, max_weight])
PDR_FUNCTION(pdr_match_weight) {
  CallSite& site = CallSite::of(fcinfo);
  std::optional<double> max_weight;
  if (PG_NARGS() > 3) {
    max_weight = site.setting(PG_GETARG_DATUM(3));
    check_max_weight(*max_weight);
  }
  Cached<MatchWeights> weights(Cache::of_answers(),
                               joined(digest_of(Model::kKind, PG_GETARG_DATUM(0), site),
                                      digest_of(Model::kKind, PG_GETARG_DATUM(1), site)),
                               max_weight.value_or(0));
  if (!weights) {
    StoredModel sample(fcinfo, 0);
    StoredModel target(fcinfo, 1);
    remember(weights, sample, [&](Model& from) {
      return target.use([&](Model& to) { return MatchWeights(from.fit, to.fit, max_weight); });
    });
  }
  static OncePerStatement once;
  if (weights->uncovered().share > 0 && once.is_first_time()) {
    report(weights->uncovered(), "row of the sample",
           "The nearest rows stand in for it, so some bias may remain.");
  }
  return float_result(fcinfo, weights->at(site.value(2, PG_GETARG_DATUM(2))));
}

}  // namespace pdr::pg
