// The lists that one worker has borrowed from its team's store, for one colour.
//
// The store cannot forget a borrowed list, and finding it again takes no lock. So a list is given
// back only when the store is short of room, and a whole tile has done without it: the next tile
// wants much the same lists as this one. A list for which the store has no room is the worker's
// own, until a join does without it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/split/cache/list_store.hpp"

namespace nqueens::core::split {

/// It must not outlive the store, or any shelf that it has been asked for.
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
