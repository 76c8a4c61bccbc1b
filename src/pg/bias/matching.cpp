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

// A query may have a million partitions.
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

// The arguments of pdr_match after x. NULL in any of them is the same as in all.
struct Request {
  Digest target;
  int64 size;
  int64 seed;

  bool operator==(const Request&) const = default;
};

constexpr int kMatchArguments = 4;

std::optional<Request> request_in(const NullableDatum* arguments, CallSite& site) {
  if (arguments[1].isnull || arguments[2].isnull || arguments[3].isnull) return std::nullopt;
  return Request{digest_of(Model::kKind, arguments[1].value, site),
                 DatumGetInt64(arguments[2].value), DatumGetInt64(arguments[3].value)};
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
  std::array<NullableDatum, kMatchArguments> first{};
  call([&] {
    for (int i = 1; i < kMatchArguments; ++i) {
      first[i].value = WinGetFuncArgCurrent(PG_WINDOW_OBJECT(), i, &first[i].isnull);
    }
  });
  const std::optional<Request> request = request_in(first.data(), site);
  // Opened now, since reading the other rows overwrites this one.
  std::optional<StoredModel> target;
  if (request) target.emplace(first[1].value, site).use([](Model& /*opened*/) {});

  Vector<double> rows(partition.size());
  Answers answers(rows.size());
  const bool may_differ = !site.is_fixed(1) || !site.is_fixed(2) || !site.is_fixed(3);
  partition.read(may_differ ? kMatchArguments : 1, [&](std::size_t row, const NullableDatum* x) {
    rows[row] = x->isnull ? NAN : site.value(0, x->value);
    if (!x->isnull && request) answers[row] = false;
    if (!may_differ) return;
    if (const auto own = request_in(x, site); own != request) requests_differ(request, own);
  });
  if (!request || !target) return answers;

  const Match drawn = target->use([&](Model& opened) {
    const MemoryScope scope(partition.memory());
    return match(rows, opened.fit, request->size, request->seed);
  });
  for (std::size_t row = 0; row < rows.size(); poll_at(row++)) {
    if (drawn.is_drawn[row] != 0) answers[row] = true;
  }
  report(drawn, site);
  return answers;
}

// Names a pair of models, and differs when they change places.
Digest joined(const Digest& a, const Digest& b) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  return {a[0] * kOdd + b[0], a[1] * kOdd + b[1]};
}

}  // namespace

// (x, target_model, size, seed)
PDR_FUNCTION(pdr_match_window) {
  Partition partition(fcinfo);
  const auto& answers =
      partition.shared<Answers>(kMatchArguments, [&] { return answers_for(fcinfo, partition); });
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
