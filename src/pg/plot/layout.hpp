// The arguments that the plotting functions share. NULL stands for an argument's default.
#pragma once

#include <optional>
#include <string>

#include "core/plot/chart.hpp"
#include "pg/runtime/arguments.hpp"

namespace pdr::pg {

// As much of a text as a plot could show, in UTF-8.
std::string label_of(Datum text);

std::optional<double> setting_or_null(FunctionCallInfo fcinfo, int argument);

// Reads title, x_label and y_label from `first` on, then x_min and x_max if the function has them,
// then width and height.
plot::Layout layout_in(FunctionCallInfo fcinfo, int first, plot::Layout defaults = {});

// Steps through an array argument without a copy of its elements. A NULL array is empty.
class Elements {
 public:
  Elements(FunctionCallInfo fcinfo, int argument);

  [[nodiscard]] std::size_t size() const { return size_; }
  NullableDatum next();

  // Throws unless this array, called `name`, is as long as the other.
  void check_beside(const Elements& other, const char* name, const char* other_name) const;

 private:
  std::size_t size_ = 0;
  std::size_t passed_ = 0;
  char* data_ = nullptr;
  const bits8* present_ = nullptr;
  int16 length_ = 0;
  bool by_value_ = false;
  char alignment_ = 0;
};

}  // namespace pdr::pg
