// An aggregate's state on its way from a parallel worker. It is never stored, and never leaves the
// machine.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

#include "core/base/bytes.hpp"
#include "core/base/memory.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

class Parcel {
 public:
  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }

  void put_number(std::size_t number);
  void put_sample(const Sample& sample);

  template <class T>
  void put_array(const Vector<T>& array) {
    const std::size_t size = array.size() * sizeof(T);
    put_number(size);
    if (size > 0) std::memcpy(extend(size), array.data(), size);
  }

 private:
  char* extend(std::size_t size);

  Vector<char> bytes_;
};

// Takes the pieces out in the order in which they were put in.
class ParcelReader : public ByteReader {
 public:
  using ByteReader::ByteReader;

  Tally tally();

  template <class T>
  Vector<T> array() {
    poll();
    const std::string_view bytes = text();
    Vector<T> array(bytes.size() / sizeof(T));
    if (!array.empty()) std::memcpy(array.data(), bytes.data(), array.size() * sizeof(T));
    return array;
  }
};

}  // namespace pdr
