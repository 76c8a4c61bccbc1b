// The support functions of mpr_categories.
#include <cstring>

#include "core/category/categories.hpp"
#include "pg/fit/group.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <utils/array.h>
}

namespace pdr::pg {
namespace {

struct CategoryGroup : OnHost {
  std::optional<double> fraction;
  Categories categories;
};

// The state in the first argument, or a new one in the current memory context.
CategoryGroup& group_with(FunctionCallInfo fcinfo, std::optional<double> fraction) {
  auto* group = state_in<CategoryGroup>(fcinfo);
  if (group == nullptr) {
    group = new CategoryGroup();
    group->fraction = fraction;
  }
  check_same_fraction(group->fraction, fraction);
  return *group;
}

}  // namespace

// (state, category [, fraction])
PDR_FUNCTION(mpr_categories_add) {
  const std::optional<double> fraction = fraction_of(fcinfo, CallSite::of(fcinfo));
  const MemoryScope scope(aggregate_memory(fcinfo));
  CategoryGroup& group = group_with(fcinfo, fraction);
  if (!PG_ARGISNULL(1)) group.categories.add(Detoasted(PG_GETARG_DATUM(1)).bytes());
  PG_RETURN_POINTER(&group);
}

PDR_FUNCTION(mpr_categories_serialize) {
  const auto* group = state_in<CategoryGroup>(fcinfo);
  ByteWriter measure;
  group->categories.write(measure);
  varlena* bytes = new_varlena(sizeof group->fraction + measure.size());
  std::memcpy(VARDATA(bytes), &group->fraction, sizeof group->fraction);
  ByteWriter writer(VARDATA(bytes) + sizeof group->fraction);
  group->categories.write(writer);
  PG_RETURN_POINTER(bytes);
}

// The second argument is the bytes, which pdr_group_deserialize passes on as they are.
PDR_FUNCTION(mpr_categories_combine) {
  if (PG_ARGISNULL(1)) {
    fcinfo->isnull = PG_ARGISNULL(0);
    return PG_GETARG_DATUM(0);
  }
  const std::string_view bytes = bytes_of(PG_GETARG_DATUM(1));
  std::optional<double> fraction;
  std::memcpy(static_cast<void*>(&fraction), bytes.data(), sizeof fraction);
  const MemoryScope scope(aggregate_memory(fcinfo));
  CategoryGroup& group = group_with(fcinfo, fraction);
  group.categories.add(ByteReader(bytes.substr(sizeof fraction)));
  PG_RETURN_POINTER(&group);
}

PDR_FUNCTION(mpr_categories_final) {
  const auto* group = state_in<CategoryGroup>(fcinfo);
  if (group == nullptr || !group->fraction || group->categories.size() == 0) PG_RETURN_NULL();
  Vector<Datum> names;
  for (const Index i : group->categories.most_probable(*group->fraction)) {
    names.push_back(varlena_of(group->categories.name(i)));
    poll_at(names.size());
  }
  PG_RETURN_POINTER(call([&] {
    return construct_array(names.data(), static_cast<int>(names.size()), TEXTOID, -1, false,
                           TYPALIGN_INT);
  }));
}

}  // namespace pdr::pg
