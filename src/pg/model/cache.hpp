// What a backend remembers of stored models between calls. Items are named by their model's
// content, so none goes stale, and the least recently used go when the cache is full.
#pragma once

#include <bit>
#include <cstddef>
#include <list>
#include <unordered_map>
#include <utility>

#include "core/base/bytes.hpp"
#include "core/base/memory.hpp"
#include "pg/runtime/error_boundary.hpp"

namespace pdr::pg {

class Cache {
 public:
  struct Key {
    Digest model;
    const void* type;
    double parameter;
    Oid role;  // a digest can be forged, so roles that share a backend share no items

    bool operator==(const Key& other) const {  // an array's own == would call memcmp
      return model[0] == other.model[0] && model[1] == other.model[1] && type == other.type &&
             parameter == other.parameter && role == other.role;
    }
  };

  struct Item {
    Key key;
    MemoryContext memory;
    void* object = nullptr;
    std::size_t bytes = 0;
    int users = 0;
  };

  // Opened models, and the much smaller answers that are derived from them. Those have a cache of
  // their own, so they stay while a query passes through more models than fit.
  static Cache& of_models();
  static Cache& of_answers();

  // Defines pdr.model_cache_size.
  static void define_setting();

  // An item that is found or added stays until it is given back. find() may return null.
  Item* find(const Key& key);
  Item* add(const Key& key);
  void give_back(Item* item) noexcept;

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      return key.model[0] + std::bit_cast<std::uint64_t>(key.parameter);
    }
  };
  using Items = std::list<Item>;

  explicit Cache(double share) : share_(share) {}
  Items::iterator remove(Items::iterator item) noexcept;

  double share_;  // of the setting
  std::size_t bytes_ = 0;
  Items items_;  // the most recently used first
  std::unordered_map<Key, Items::iterator, Hash> places_;
};

// Holds a cached object in place. What it returns may lie in the object's memory, and so must not
// outlive it.
template <class Object>
class Cached {
 public:
  Cached(Cache& cache, const Digest& model, double parameter)
      : cache_(cache), key_{model, &kType, parameter, GetUserId()}, item_(cache.find(key_)) {}
  ~Cached() {
    if (item_ != nullptr) cache_.give_back(item_);
  }
  Cached(const Cached&) = delete;
  Cached& operator=(const Cached&) = delete;

  explicit operator bool() const { return item_ != nullptr && item_->object != nullptr; }

  // Constructs the object in memory of its own. It is never destroyed, so it must hold only the
  // host's memory.
  template <class... Arguments>
  void emplace(Arguments&&... arguments) {
    item_ = cache_.add(key_);
    const MemoryScope scope(item_->memory);
    item_->object = ::new (allocate(sizeof(Object))) Object(std::forward<Arguments>(arguments)...);
  }

  const Object& operator*() const { return *static_cast<Object*>(item_->object); }
  const Object* operator->() const { return &**this; }

  // Returns use(object), which may make the object grow. It must build no SQL value, since that
  // would stay in the cache.
  template <class Use>
  auto use(Use use) {
    const MemoryScope scope(item_->memory);
    return use(*static_cast<Object*>(item_->object));
  }

 private:
  static inline char kType = 0;

  Cache& cache_;
  Cache::Key key_;
  Cache::Item* item_;
};

}  // namespace pdr::pg
