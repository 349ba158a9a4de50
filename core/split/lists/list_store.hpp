// The lists that a team of workers has made, kept for later row sets.
//
// A list depends on the pattern of its lattice's rows, but not on where they lie, so neighbouring
// units come back to the same few. Making them again for each table would take much of a join's
// time. A list never changes once it is made, so every worker reads the one copy.
//
// Lists are wanted in cycles: by the steps of a chain, and by one family after another. Forgetting
// the oldest would lose each just before its next use. So a full store forgets the list that was
// given back last, which has the longest to wait.
#pragma once

#include <atomic>
#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <typeindex>
#include <utility>
#include <vector>

#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// Values that threads share for as long as one of them holds a pointer. Any number of threads may
/// call it at once.
///
/// A thread that wants a value while another is making it makes its own, and both keep the one that
/// is finished first. Waiting would take about as long, and a thread that never waits needs no
/// waking when its count is stopped, or when the maker gives up.
template <class Key, class Value>
class WeakMap {
 public:
  using Pointer = std::shared_ptr<const Value>;

  /// The value that somebody still has for this key, or else the one that `make` points to.
  template <class Make>
  Pointer get(const Key& key, const Make& make) {
    if (Pointer known = find(key)) return known;
    Pointer made = make();
    const std::lock_guard lock(mutex_);
    std::erase_if(values_, [](const auto& keyed) { return keyed.second.expired(); });
    std::weak_ptr<const Value>& value = values_[key];
    if (Pointer earlier = value.lock()) return earlier;
    value = made;
    return made;
  }

 private:
  Pointer find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second.lock();
  }

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const Value>> values_;
};

/// Names a group of lists that differ only in their rows. The store forgets them when the last copy
/// of their shelf is destroyed.
template <class List>
struct Shelf {
  std::shared_ptr<const std::uint64_t> number;
};

/// Any number of threads may call it at once. It must outlive its shelves.
class ListStore {
 public:
  /// All that a list depends on, other than its rows.
  struct Label {
    std::vector<Mask> sets;
    int column_parity = 0;
    int head_queens = 0;

    auto operator<=>(const Label&) const = default;
  };

  struct Key {
    std::uint64_t shelf;
    std::vector<Lattice::Row> rows;
    int head_row;  ///< For packed targets: how far the head's row is below the targets' top.

    auto operator<=>(const Key&) const = default;
  };

  explicit ListStore(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  template <class List>
  Shelf<List> new_shelf() {
    return {new_number()};
  }

  /// The shelf that has this label, which is new only if there is none.
  template <class List>
  Shelf<List> shelf(const Label& label) {
    return {labelled_.get({typeid(List), label}, [this] { return new_number(); })};
  }

  /// The list for this key, or null. It is kept until each borrower has given it back.
  const void* borrow(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(key);
    return found == index_.end() ? nullptr : lend(found->second);
  }

  /// Adds a list, unless another thread just has, and borrows it. Null if there is no room.
  const void* add_and_borrow(const Key& key, std::shared_ptr<const void> list, std::size_t bytes) {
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

  void give_back(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto entry = index_.find(key)->second;
    if (--entry->borrowers != 0) return;
    idle_.splice(idle_.end(), lent_, entry);
    lent_bytes_ -= entry->bytes;
  }

  /// Whether the store is over three quarters full. It takes no lock, and so may be out of date.
  bool is_short_of_room() const { return bytes_ > limit_bytes_ / 4 * 3; }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const void> list;
    std::size_t bytes;
    int borrowers = 0;
  };
  using Entries = std::list<Entry>;

  /// A number for a new shelf. When its last copy goes, the shelf is cleared.
  std::shared_ptr<const std::uint64_t> new_number() {
    const auto clear = [this](const std::uint64_t* number) {
      clear_shelf(*number);
      delete number;
    };
    return {new std::uint64_t(shelves_++), clear};
  }

  void clear_shelf(std::uint64_t shelf) {
    Entries forgotten;
    const std::lock_guard lock(mutex_);
    auto next = index_.lower_bound({shelf, {}, std::numeric_limits<int>::min()});
    while (next != index_.end() && next->first.shelf == shelf) forget(next++->second, forgotten);
  }

  const void* lend(Entries::iterator entry) {
    if (entry->borrowers++ == 0) {
      lent_.splice(lent_.end(), idle_, entry);
      lent_bytes_ += entry->bytes;
    }
    return entry->list.get();
  }

  /// Moves an idle list to `forgotten`. Freeing it is slow, so the caller does that after it has
  /// let go of the mutex.
  void forget(Entries::iterator entry, Entries& forgotten) {
    assert(entry->borrowers == 0);
    bytes_ -= entry->bytes;
    index_.erase(entry->key);
    forgotten.splice(forgotten.end(), idle_, entry);
  }

  const std::size_t limit_bytes_;
  WeakMap<std::pair<std::type_index, Label>, std::uint64_t> labelled_;
  std::atomic<std::uint64_t> shelves_ = 0;

  std::mutex mutex_;  // Guards every change to all below.
  Entries lent_;
  Entries idle_;  // in the order in which they came back
  std::map<Key, Entries::iterator> index_;
  std::size_t lent_bytes_ = 0;
  std::atomic<std::size_t> bytes_ = 0;
};

/// The lists that one worker has borrowed from the store, for one colour. It must not outlive the
/// store, or any shelf that it has been asked for.
///
/// A borrowed list cannot be forgotten, and finding it again takes no lock. The next tile wants
/// much the same lists as this one, so a list is given back only when the store is short of room
/// and a whole tile has not used it. If the store has no room for a new list, the worker keeps that
/// list itself, until a join does not use it.
class ListCache {
 public:
  explicit ListCache(ListStore& store) : store_(store) {}
  ListCache(const ListCache&) = delete;
  ListCache& operator=(const ListCache&) = delete;
  ~ListCache() { give_back_all_before(tile_ + 1); }

  void start_tile() {
    if (store_.is_short_of_room()) give_back_all_before(tile_);
    ++tile_;
  }

  void start_join() { last_unstored_ = std::exchange(unstored_, {}); }

  /// The shelf's list for these rows, from `make` if the store has none. It is valid until the next
  /// join or tile starts.
  template <class List, class Make>
  const List& get(const Shelf<List>& shelf, const std::vector<Lattice::Row>& rows, int head_row,
                  const Make& make) {
    auto& [key, loan] = *loans_.try_emplace({*shelf.number, rows, head_row}).first;
    loan.last_tile = tile_;
    if (loan.list == nullptr) loan.list = store_.borrow(key);
    if (loan.list == nullptr) {
      const auto own = last_unstored_.find(key);
      const auto made = own == last_unstored_.end()
                            ? std::make_shared<const List>(make())
                            : std::static_pointer_cast<const List>(own->second);
      loan.list = store_.add_and_borrow(key, made, made->bytes());
      if (loan.list == nullptr) {
        return *static_cast<const List*>(unstored_.emplace(key, made).first->second.get());
      }
    }
    return *static_cast<const List*>(loan.list);
  }

  template <class List, class Make>
  const List& get(const Shelf<List>& shelf, const std::vector<Lattice::Row>& rows,
                  const Make& make) {
    return get(shelf, rows, 0, make);
  }

 private:
  struct Loan {
    const void* list = nullptr;  // Null if the store had no room, or the making was interrupted
    std::uint64_t last_tile = 0;
  };

  void give_back_all_before(std::uint64_t tile) {
    std::erase_if(loans_, [&](const auto& keyed) {
      const auto& [key, loan] = keyed;
      if (loan.last_tile < tile && loan.list != nullptr) store_.give_back(key);
      return loan.last_tile < tile;
    });
  }

  ListStore& store_;
  std::map<ListStore::Key, Loan> loans_;
  std::map<ListStore::Key, std::shared_ptr<const void>> unstored_;       // that this join uses
  std::map<ListStore::Key, std::shared_ptr<const void>> last_unstored_;  // and the one before
  std::uint64_t tile_ = 0;
};

}  // namespace nqueens::core::split
