// The support functions of mpr_categories.
#include "core/category/categories.hpp"
#include "pg/fit/group.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <utils/array.h>
}

namespace pdr::pg {
namespace {

struct CategoryGroup {
  GroupFraction fraction;
  Categories categories;

  void write(ByteWriter& writer) const {
    fraction.write(writer);
    categories.write(writer);
  }

  void merge(ByteReader& reader) {
    fraction.merge(reader);
    categories.merge(reader);
  }
};

}  // namespace

// (state, category [, fraction])
PDR_FUNCTION(mpr_categories_add) {
  const std::optional<double> fraction = GroupFraction::given(fcinfo, CallSite::of(fcinfo));
  return changed_state<CategoryGroup>(fcinfo, [&](CategoryGroup& group) {
    group.fraction.use(fraction);
    if (!PG_ARGISNULL(1)) group.categories.add(Detoasted(PG_GETARG_DATUM(1)).bytes());
  });
}

PDR_FUNCTION(mpr_categories_serialize) { return serialized<CategoryGroup>(fcinfo); }

PDR_FUNCTION(mpr_categories_combine) { return combined<CategoryGroup>(fcinfo); }

PDR_FUNCTION(mpr_categories_final) {
  const auto* group = state_in<CategoryGroup>(fcinfo);
  const auto fraction = group != nullptr ? group->fraction.get() : std::nullopt;
  if (!fraction || group->categories.size() == 0) PG_RETURN_NULL();
  Vector<Datum> names;
  for (const Index i : group->categories.most_probable(*fraction)) {
    names.push_back(varlena_of(group->categories.name(i)));
    poll_at(names.size());
  }
  PG_RETURN_POINTER(call([&] {
    return construct_array(names.data(), static_cast<int>(names.size()), TEXTOID, -1, false,
                           TYPALIGN_INT);
  }));
}

}  // namespace pdr::pg
