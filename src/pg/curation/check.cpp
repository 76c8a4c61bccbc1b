// The core of pdr_check: one value against one of a watch's models.
#include "pg/curation/fields.hpp"
#include "pg/curation/report_spec.hpp"
#include "pg/model/stored.hpp"

namespace pdr::pg {
namespace {

struct OpenJudge {
  OpenJudge(std::string_view model, const Rules& rules) : judge(open_judge(model, rules)) {}
  std::unique_ptr<Judge> judge;
};

struct Answer {
  Answer(Judge& judge, Reading reading, const Rules& rules)
      : found(judge.judge(reading, rules)), usual(&judge.usual(reading)) {}

  Judgement found;
  const Usual* usual;
};

Datum record_for(FunctionCallInfo fcinfo, Reading reading, const Answer& answer, const Rules& rules,
                 Basis basis) {
  const auto& [found, usual] = answer;
  const bool listed = found.reason != Reason::none;
  return record_of(
      fcinfo,
      {float_field(found.rank), listed || found.is_judged ? field(BoolGetDatum(listed)) : Field(),
       field(BoolGetDatum(found.is_far())), ranges_field(usual->mpr50), ranges_field(usual->mpr95),
       float_field(found.suggestion), text_field(advice(reading, found, *usual, rules, basis))});
}

}  // namespace

// (model, for_another_group, value, given, level, options, missing, model2d). Both models may be
// NULL.
PDR_FUNCTION(pdr_assess) {
  if (PG_ARGISNULL(2)) PG_RETURN_NULL();
  Rules rules = rules_from(fcinfo->args + 4);
  rules.has_given = !PG_ARGISNULL(3);
  if (!rules.placeholders.empty() &&
      call([=] { return get_fn_expr_argtype(fcinfo->flinfo, 2); }) == FLOAT4OID) {
    add_real_placeholders(rules);
  }
  const NumberReader number;
  const double value = CallSite::of(fcinfo).value(2, PG_GETARG_DATUM(2));
  const Reading reading{number(Float8GetDatum(value)),
                        rules.has_given ? number(PG_GETARG_DATUM(3)) : 0};
  const int model_argument = rules.has_given ? 7 : 0;
  if (PG_ARGISNULL(model_argument)) {
    const auto judge = make_judge({}, {}, rules);
    return record_for(fcinfo, reading, Answer(*judge, reading, rules), rules, Basis::no_model);
  }

  const Datum model = PG_GETARG_DATUM(model_argument);
  Cached<OpenJudge> opened(Cache::of_models(),
                           digest_of(model_kind(rules), model, CallSite::of(fcinfo)), rules.level);
  if (!opened) opened.emplace(Detoasted(model).bytes(), rules);
  const Answer answer = opened.use([&](OpenJudge& o) { return Answer(*o.judge, reading, rules); });
  const bool for_another_group = !PG_ARGISNULL(1) && PG_GETARG_BOOL(1);
  return record_for(fcinfo, reading, answer, rules,
                    for_another_group ? Basis::whole_column : Basis::its_group);
}

}  // namespace pdr::pg
