#include "core/split/cache/list_store.hpp"

#include <cassert>
#include <iterator>
#include <limits>

namespace nqueens::core::split {

const void* ListStore::borrow(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  return found == index_.end() ? nullptr : lend(found->second);
}

const void* ListStore::add_and_borrow(const Key& key, std::shared_ptr<const void> list,
                                      std::size_t bytes) {
  Entries added{{key, std::move(list), bytes}};
  Entries forgotten;
  const std::lock_guard lock(mutex_);
  if (const auto found = index_.find(key); found != index_.end()) return lend(found->second);
  if (lent_bytes_ + bytes > limit_bytes_) return nullptr;
  while (bytes_ + bytes > limit_bytes_) forget(std::prev(idle_.end()), forgotten);
  const auto entry = added.begin();
  index_.emplace(key, entry);
  idle_.splice(idle_.end(), added);
  bytes_ += bytes;
  return lend(entry);
}

void ListStore::give_back(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto entry = index_.find(key)->second;
  if (--entry->borrowers != 0) return;
  idle_.splice(idle_.end(), lent_, entry);
  lent_bytes_ -= entry->bytes;
}

std::shared_ptr<const std::uint64_t> ListStore::new_number() {
  const auto clear = [this](const std::uint64_t* number) {
    clear_shelf(*number);
    delete number;
  };
  return {new std::uint64_t(shelves_++), clear};
}

void ListStore::clear_shelf(std::uint64_t shelf) {
  Entries forgotten;
  const std::lock_guard lock(mutex_);
  auto next = index_.lower_bound({shelf, {}, std::numeric_limits<int>::min()});
  while (next != index_.end() && next->first.shelf == shelf) forget(next++->second, forgotten);
}

const void* ListStore::lend(Entries::iterator entry) {
  if (entry->borrowers++ == 0) {
    lent_.splice(lent_.end(), idle_, entry);
    lent_bytes_ += entry->bytes;
  }
  return entry->list.get();
}

/// The caller frees what is `forgotten` after it has let go of the mutex, since that is slow.
void ListStore::forget(Entries::iterator entry, Entries& forgotten) {
  assert(entry->borrowers == 0);
  bytes_ -= entry->bytes;
  index_.erase(entry->key);
  forgotten.splice(forgotten.end(), idle_, entry);
}

}  // namespace nqueens::core::split
