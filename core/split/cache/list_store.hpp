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
#include <compare>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <typeindex>
#include <utility>
#include <vector>

#include "core/split/cache/weak_map.hpp"
#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// Lists that differ only in their rows. They are forgotten with the last copy of their shelf.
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
    int head_row;  ///< For packed targets: where the queries' head lies from their top.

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
  const void* borrow(const Key& key);

  /// Adds a list, unless another thread just has, and borrows it. Null if there is no room.
  const void* add_and_borrow(const Key& key, std::shared_ptr<const void> list, std::size_t bytes);

  void give_back(const Key& key);

  /// It takes no lock, and so may be out of date.
  bool is_short_of_room() const { return bytes_ > limit_bytes_ / 4 * 3; }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const void> list;
    std::size_t bytes;
    int borrowers = 0;
  };
  using Entries = std::list<Entry>;

  std::shared_ptr<const std::uint64_t> new_number();
  void clear_shelf(std::uint64_t shelf);
  const void* lend(Entries::iterator entry);
  void forget(Entries::iterator entry, Entries& forgotten);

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

}  // namespace nqueens::core::split
