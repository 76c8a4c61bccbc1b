#include "pg/audit/binding.hpp"

#include "pg/audit/listing.hpp"
#include "pg/audit/portable.hpp"
#include "pg/runtime/local_settings.hpp"

extern "C" {
#include <access/htup_details.h>
#include <executor/executor.h>
#include <mb/pg_wchar.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
}

namespace pdr::pg {
namespace {

// A text from a model, fit for a message.
std::string shown(std::string_view text) { return std::string(bytes_of(checked_text(text).value)); }

void adopt(const Vector<HostString>& values, LocalSettings& settings) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    settings.set(kExpressionSettings[i], values[i].c_str());
  }
}

[[noreturn]] void retyped(std::string_view name, const CellType& type, std::string_view fitted) {
  refuse(ERRCODE_DATATYPE_MISMATCH,
         '"' + shown(name) + "\" has type " + type.name() + " in the row, but " + shown(fitted) +
             " in the model",
         "Cast the column in a subquery, or fit the model again.");
}

}  // namespace

Binding::Binding(const TableModel& model, const Notes& notes, TupleDesc row) : row_(row) {
  if (notes.encoding != GetDatabaseEncodingName()) {
    refuse(ERRCODE_FEATURE_NOT_SUPPORTED,
           "the model's texts are in encoding " + shown(notes.encoding) +
               ", and this database's in " + GetDatabaseEncodingName(),
           "Fit the model again in this database.");
  }
  for (const HostString& value : notes.settings) settings_.emplace_back(shown(value));
  RowLayout layout;
  for (Index column = 0; column < notes.columns.size(); ++column) {
    auto& field = layout.columns.emplace_back();
    if (!model.reads(column)) continue;
    const ColumnSpec& spec = model.specs()[column];
    field = needed(notes.columns[column], spec.name);
    if (!field->type.can_stand_for(spec)) retyped(spec.name, field->type, spec.type_name);
  }
  for (const auto& [rule, input] : notes.rules) {
    const RowField result = needed(input, rule.text);
    if (result.type.oid() != BOOLOID) retyped(rule.text, result.type, "boolean");
    auto& first =
        layout.rules.emplace_back(RowLayout::PlacedRule{rule, result.place, {}}).first_column;
    if (!rule.columns.empty()) first = needed({rule.columns[0], false}, rule.columns[0]);
    if (first && first->type.column_type() == ColumnType::skipped) first.reset();
  }

  // A row that has not been stored yet may well have no key.
  std::string lacking;
  for (const Notes::Input& part : notes.key) {
    if (const auto field = field_for(part, part.text, lacking)) layout.key.push_back(*field);
  }
  layout.key_is_whole_row = notes.key_is_whole_row && layout.key.size() == notes.key.size();
  if (layout.key.size() < notes.key.size()) layout.key.clear();

  batch_.columns.resize(layout.columns.size());
  reader_.emplace(std::move(layout));
  call([this] {
    const std::size_t places = row_->natts + expressions_.size();
    slot_ = MakeSingleTupleTableSlot(row_, &TTSOpsVirtual);
    // The slot reads the first part of these.
    slot_->tts_values = values_ = static_cast<Datum*>(palloc(places * sizeof(Datum)));
    slot_->tts_isnull = is_null_ = static_cast<bool*>(palloc(places * sizeof(bool)));
    context_ = CreateStandaloneExprContext();
    context_->ecxt_scantuple = ExecStoreVirtualTuple(slot_);
  });
}

std::optional<RowField> Binding::field_for(const Notes::Input& input, std::string_view as_written,
                                           std::string& lacking) {
  poll();
  if (!input.is_expression) {
    const int place = place_of_column(row_, input.text);
    if (place >= 0) {
      const auto* column = TupleDescAttr(row_, place);
      return RowField{place, {column->atttypid, column->atttypmod}};
    }
    lacking = input.text;
    return std::nullopt;
  }
  Node* tree = compile_portable(input.text, row_, shown(as_written), lacking);
  if (tree == nullptr) return std::nullopt;
  LocalSettings settings;
  adopt(settings_, settings);
  const auto [type, modifier] = call([=] { return std::pair(exprType(tree), exprTypmod(tree)); });
  const int place = row_->natts + static_cast<int>(expressions_.size());
  expressions_.push_back(call(
      [=] { return ExecInitExpr(expression_planner(reinterpret_cast<Expr*>(tree)), nullptr); }));
  return RowField{place, {type, modifier}};
}

RowField Binding::needed(const Notes::Input& input, std::string_view as_written) {
  std::string lacking;
  if (auto field = field_for(input, as_written, lacking)) return std::move(*field);
  refuse(ERRCODE_UNDEFINED_COLUMN,
         "the row has no column \"" + shown(lacking) + "\", which the model needs",
         "Pass a row of a table or a subquery that has it, as in pdr_audit_row(model, t) with "
         "FROM entries t. ROW(...) gives its columns no names.");
}

void Binding::evaluate() {
  ResetExprContext(context_);
  const MemoryScope scope(context_->ecxt_per_tuple_memory);
  LocalSettings settings;
  adopt(settings_, settings);
  call([this] {
    for (std::size_t i = 0; i < expressions_.size(); ++i) {
      const std::size_t place = row_->natts + i;
      values_[place] = ExecEvalExpr(expressions_[i], context_, &is_null_[place]);
    }
  });
}

void Binding::read(HeapTupleHeader row) {
  HeapTupleData tuple{};
  tuple.t_len = HeapTupleHeaderGetDatumLength(row);
  tuple.t_data = row;
  call([&] { heap_deform_tuple(&tuple, row_, values_, is_null_); });
  if (!expressions_.empty()) evaluate();
  const MemoryScope scope(memory_);
  clear(batch_);
  tags_.clear();
  reader_->append({values_, is_null_}, batch_);
  tags_.add(reader_->tag({values_, is_null_}));
}

}  // namespace pdr::pg
