#include "pg/audit/table_audit.hpp"

#include <numeric>

#include "pg/audit/settings.hpp"

namespace pdr::pg {
namespace {

// Long keys end a batch early, and cost a small table a second pass.
constexpr std::size_t kMostTagBytes = 16 << 20;

constexpr const char* kKeyHint =
    "A key must name one row. Join several columns with an expression such as '(id, chain)', or "
    "leave the key out.";

std::string key_name(const Source& source) {
  std::string name;
  for (const Term& part : source.key) name.append(name.empty() ? "" : ", ").append(part.name);
  return "key \"" + name + '"';
}

}  // namespace

TableAudit::TableAudit(Source& source, NullableDatum settings, Vector<HostString> notes)
    : source_(source),
      reader_(source.layout),
      tags_(std::in_place),
      sample_(draw_sample(settings)),
      model_(source.specs, sample_.batch, static_cast<double>(sample_.table_rows),
             std::move(notes)) {
  if (!tags_) sample_ = {};
  for (Index column = 0; column < source.specs.size(); ++column) {
    if (!model_.reads(column)) reader_.stop_reading(column);
  }
}

RowSample TableAudit::draw_sample(NullableDatum settings) {
  apply_settings(settings, source_, nullptr);  // so that a fault shows before the scan
  const bool by_key = source_.key_kind == Source::KeyKind::unique;
  Sampler sampler(source_.specs.size(), !by_key, {});
  do {
    source_.scan(by_key, [&](const TupleTableSlot& slot) {
      const Row row = row_in(slot);
      if (by_key) check_key(slot);
      sampler.offer(by_key ? reader_.hash_of_key(row) : reader_.hash_of_cells(row),
                    [&](Batch& batch) {
                      source_.complete(slot);
                      reader_.append(row, batch);
                      if (tags_) tags_->add(reader_.tag(row));
                    });
      if (tags_ && (!sampler.may_be_whole() || tags_->bytes() > kMostTagBytes)) tags_.reset();
    });
  } while (sampler.needs_another_pass());

  RowSample sample = std::move(sampler).take();
  if (!sample.arrivals) tags_.reset();
  if (by_key && sample.repeated) check_repeated_key(*sample.repeated);
  apply_settings(settings, source_, &sample.batch);
  return sample;
}

void TableAudit::check_key(const TupleTableSlot& row) const {
  const auto& parts = reader_.layout().key;
  if (parts.size() > 1 || !row.tts_isnull[parts[0].place]) return;
  refuse(ERRCODE_NOT_NULL_VIOLATION, key_name(source_) + " is NULL in a row of " + source_.name,
         kKeyHint);
}

// The sample holds no keys, so this looks for the one with that hash.
void TableAudit::check_repeated_key(std::uint64_t hash) {
  std::optional<std::string> seen;
  source_.scan(false, [&](const TupleTableSlot& slot) {
    if (reader_.hash_of_key(row_in(slot)) != hash) return;
    const std::optional<std::string> key = reader_.key_in(reader_.tag(row_in(slot)));
    if (std::exchange(seen, key) != key || !key) return;
    refuse(ERRCODE_UNIQUE_VIOLATION,
           key_name(source_) + " is \"" + *key + "\" in more than one row of " + source_.name,
           kKeyHint);
  });
}

void TableAudit::inspect(const std::function<void(Inspector&)>& visit) {
  Auditor auditor(model_);
  Batch batch{0, Vector<Cells>(source_.specs.size())};
  Texts tags;
  Inspector inspector(model_, auditor, reader_, batch, tags);
  const auto flush = [&] {
    visit(inspector);
    clear(batch);
    tags.clear();
  };
  if (tags_ && sample_.arrivals) {
    for (std::size_t first = 0; first < sample_.batch.rows; first += Auditor::kBatchRows) {
      Vector<Index> rows(std::min(Auditor::kBatchRows, sample_.batch.rows - first));
      std::iota(rows.begin(), rows.end(), first);
      batch = rows_of(sample_.batch, rows);
      for (const Index row : rows) tags.add((*tags_)[(*sample_.arrivals)[row]]);
      flush();
    }
    return;
  }
  source_.scan(false, [&](const TupleTableSlot& slot) {
    reader_.append(row_in(slot), batch);
    tags.add(reader_.tag(row_in(slot)));
    if (batch.rows == Auditor::kBatchRows || tags.bytes() > kMostTagBytes) flush();
  });
  if (batch.rows > 0) flush();
}

}  // namespace pdr::pg
