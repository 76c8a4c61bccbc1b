// The type pdr_model2d, and the aggregates that make one: pdr_fit and pdr_merge.
#include "pg/joint/stored.hpp"
#include "pg/model/merge.hpp"
#include "pg/model/type.hpp"
#include "pg/runtime/aggregate.hpp"

namespace pdr::pg {
namespace {

// The state of both aggregates.
class PointGroup final : public Merger {
 public:
  void add(std::string_view bytes) override {
    const StoredPoints part = decode_points(bytes);
    use(part.options);
    points_.add(part.points);
  }

  void merge(ByteReader& reader) { add(reader.rest()); }

  void add(Point2d point) {
    if (valid_.contains(point)) {
      points_.add(point);
    } else {
      points_.add_invalid();
    }
  }

  void use(const Options& options) {
    if (has_options_) return check_same_options(options_, options);
    valid_ = ValidPoints(options);
    options_ = options;
    has_options_ = true;
  }

  // This may allocate in the state's memory, which must be current.
  const Points& settle() { return points_.points(); }

  [[nodiscard]] varlena* model_of(const Points& points) const {
    const Vector<char> bytes = encode_points(points, options_);
    check_stored_size(points.size(), bytes.size());
    return reinterpret_cast<varlena*>(DatumGetPointer(varlena_of({bytes.data(), bytes.size()})));
  }

  varlena* encoded() override { return model_of(settle()); }

 private:
  PointAccumulator points_;
  Options options_;
  ValidPoints valid_{options_};
  bool has_options_ = false;
};

const Points& points_so_far(FunctionCallInfo fcinfo, PointGroup& group) {
  const MemoryScope scope(aggregate_memory(fcinfo));
  return group.settle();
}

void check_model(std::string_view bytes) { decode_points(bytes); }

}  // namespace

PDR_FUNCTION(pdr_model2d_in) { return stored_in(fcinfo, check_model); }

PDR_FUNCTION(pdr_model2d_recv) { return stored_recv(fcinfo, check_model); }

// (state, point [, options])
PDR_FUNCTION(pdr_points_add) {
  const bool reads_options = PG_ARGISNULL(0) || PG_NARGS() > 2;
  const Options* options = reads_options ? &CallSite::of(fcinfo).options(fcinfo) : nullptr;
  return changed_state<PointGroup>(fcinfo, [&](PointGroup& group) {
    if (options != nullptr) group.use(*options);
    if (!PG_ARGISNULL(1)) group.add(point_in(PG_GETARG_DATUM(1)));
  });
}

// A worker's share travels as a model. Encoding one takes a sort, which serialized() would do
// twice.
PDR_FUNCTION(pdr_points_serialize) {
  auto* group = state_in<PointGroup>(fcinfo);
  PG_RETURN_POINTER(group->model_of(points_so_far(fcinfo, *group)));
}

PDR_FUNCTION(pdr_points_combine) { return combined<PointGroup>(fcinfo); }

// A model of invalid points alone is kept, so that a merge still counts them.
PDR_FUNCTION(pdr_points_final) {
  auto* group = state_in<PointGroup>(fcinfo);
  if (group == nullptr) PG_RETURN_NULL();
  const Points& points = points_so_far(fcinfo, *group);
  if (points.rows + points.invalid == 0) PG_RETURN_NULL();
  PG_RETURN_POINTER(group->model_of(points));
}

PDR_FUNCTION(pdr_model2d_combine) {
  return merge_step(fcinfo, []() -> Merger* { return new PointGroup(); });
}

}  // namespace pdr::pg
