#include "pg/audit/settings.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/audit/reading.hpp"
#include "core/base/error.hpp"

extern "C" {
#include <utils/jsonb.h>
#include <utils/numeric.h>
}

namespace pdr::pg {
namespace {

constexpr const char* kShape =
    R"(Write settings as {"column": {"upper_limit": 1, "missing": [999]}}.)";

struct Member {
  std::string name;  // empty in an array
  JsonbValue value;
};

bool is_object(const JsonbValue& value) {
  return value.type == jbvBinary && JsonContainerIsObject(value.val.binary.data);
}

std::vector<Member> members_of(JsonbContainer* container) {
  std::vector<Member> members;
  JsonbIterator* iterator = call([=] { return JsonbIteratorInit(container); });
  for (Member member{};; poll_at(members.size())) {
    const auto token = call([&] { return JsonbIteratorNext(&iterator, &member.value, true); });
    if (token == WJB_DONE) return members;
    if (token == WJB_KEY)
      member.name.assign(member.value.val.string.val, member.value.val.string.len);
    if ((token == WJB_VALUE || token == WJB_ELEM) && member.value.type != jbvNull) {
      members.push_back(member);
    }
  }
}

// One setting of one column.
class Setting {
 public:
  Setting(const std::string& name, const Term& column)
      : column_(column),
        title_(name + " of column \"" + std::string(column.name) + '"'),
        context_{error_context_stack,
                 [](void* title) { errcontext("setting %s", static_cast<const char*>(title)); },
                 title_.data()} {
    error_context_stack = &context_;
  }
  ~Setting() { error_context_stack = context_.previous; }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;

  [[noreturn]] void reject(const std::string& fault, const std::string& hint) const {
    error_context_stack = context_.previous;
    refuse(ERRCODE_INVALID_PARAMETER_VALUE, title_ + fault, hint);
  }

  [[nodiscard]] std::string text(const JsonbValue& value) const {
    if (value.type == jbvString) return {value.val.string.val, std::size_t(value.val.string.len)};
    if (value.type == jbvBool) return value.val.boolean ? "true" : "false";
    if (value.type != jbvNumeric) reject(" must be a single value", kShape);
    return CellType(NUMERICOID, -1).print_datum(NumericGetDatum(value.val.numeric));
  }

  // A value of the column, or with `is_span` a distance between two, in the core's units.
  [[nodiscard]] double number(const JsonbValue& value, bool is_span) const {
    const CellType& type = column_.type;
    const std::string written = text(value);
    if (type.column_type() == ColumnType::number) {
      if (value.type == jbvString && type.oid() == MONEYOID) return type.parse(written);
      const double number = CellType(NUMERICOID, -1).parse(written);
      const bool is_real = type.oid() == FLOAT4OID && std::abs(number) <= FLT_MAX;
      return is_real ? as_printed(static_cast<float>(number)) : number;
    }
    if (value.type != jbvString) {
      reject(" is " + written + ", but the column has type " + type.name(),
             R"(Write it as a string in that type's terms, such as "2024-12-31" or "2 hours".)");
    }
    return is_span ? span(written, type.column_type()) : type.parse(written);
  }

  // The same for a column of texts.
  [[nodiscard]] double number(const JsonbValue& value, bool is_span,
                              const TextReading& reading) const {
    const std::string written = text(value);
    if (!comes_as_numbers(reading.type())) {
      reject(" is " + written + ", but the column holds neither numbers nor dates",
             "Use a rule to say which values it may have.");
    }
    const bool holds_numbers = reading.type() == ColumnType::number;
    if (holds_numbers && value.type == jbvNumeric) return CellType(NUMERICOID, -1).parse(written);
    if (is_span && !holds_numbers) return span(written, reading.type());
    if (const auto number = reading.parse(written)) return *number;
    reject(" is " + written + ", but the column holds " + reading.description(),
           "Write it as the column writes its values.");
  }

 private:
  static double span(const std::string& interval, ColumnType type) {
    return CellType(INTERVALOID, -1).parse(interval) / (type == ColumnType::date ? 86400 : 1);
  }

  const Term& column_;
  std::string title_;
  ErrorContextCallback context_;
};

void set_missing(const Setting& setting, const JsonbValue& given, ColumnSpec& spec) {
  spec.missing.clear();
  spec.missing_texts.clear();
  const bool is_list = given.type == jbvBinary && !is_object(given);
  for (const auto& [name, value] :
       is_list ? members_of(given.val.binary.data) : std::vector<Member>{{"", given}}) {
    if (comes_as_numbers(spec.type)) {
      spec.missing.push_back(setting.number(value, false));
    } else {
      spec.missing_texts.emplace_back(setting.text(value));
    }
    poll();
  }
}

void set_column(JsonbContainer* settings, const Term& column, ColumnSpec& spec,
                const Cells* sample) {
  Options options;
  for (const auto& [name, value] : members_of(settings)) {
    const Setting setting(name, column);
    const bool is_span = name == "period";
    if (name == "missing") {
      set_missing(setting, value, spec);
    } else if (!is_span && name != "lower_limit" && name != "upper_limit") {
      set_option(options, name, setting.text(value));
    } else if (comes_as_numbers(spec.type)) {
      set_option(options, name, to_text(setting.number(value, is_span)));
    } else if (spec.type == ColumnType::label) {
      setting.reject(" has no meaning for type " + column.type.name(),
                     "Use a rule to say which values it may have.");
    } else if (sample != nullptr && std::ranges::count(sample->is_null, 0) > 0) {
      set_option(options, name, to_text(setting.number(value, is_span, {spec, *sample})));
    }
  }
  check_combination(options);
  spec.options = to_text(options);
}

}  // namespace

void apply_settings(NullableDatum settings, Source& source, const Batch* sample) {
  if (settings.isnull) return;
  JsonbContainer* root = call([=] { return &DatumGetJsonbP(settings.value)->root; });
  if (!JsonContainerIsObject(root)) {
    refuse(ERRCODE_INVALID_PARAMETER_VALUE, "settings must be a JSON object", kShape);
  }
  for (const auto& [name, value] : members_of(root)) {
    const std::string title = "the settings of \"" + name + '"';
    const auto spec = std::ranges::find(source.specs, HostString(name), &ColumnSpec::name);
    if (spec == source.specs.end()) {
      refuse(ERRCODE_UNDEFINED_COLUMN, title + " match no audited column of " + source.name,
             "Spell it as the relation does, or as the columns argument does.");
    }
    if (!is_object(value)) {
      refuse(ERRCODE_INVALID_PARAMETER_VALUE, title + " must be a JSON object", kShape);
    }
    if (spec->type == ColumnType::skipped) {
      refuse(ERRCODE_INVALID_PARAMETER_VALUE,
             title + " are for a column that is skipped: " + std::string(spec->why_skipped),
             "Leave them out, or audit an expression over the column.");
    }
    const auto i = spec - source.specs.begin();
    try {
      set_column(value.val.binary.data, source.columns[i], *spec,
                 sample != nullptr ? &sample->columns[i] : nullptr);
    } catch (const Error& error) {
      refuse(ERRCODE_INVALID_PARAMETER_VALUE, "in " + title + ", " + error.what(), error.hint());
    }
  }
}

}  // namespace pdr::pg
