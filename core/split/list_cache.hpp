// Lists that a colour has made, kept for later row sets. A list depends on its lattice's rows but
// not on where they lie, so a chain of row sets comes back to the same few.
#pragma once

#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

#include "core/split/join.hpp"

namespace nqueens::core::split {

class ListCache {
 public:
  struct Key {
    std::vector<Lattice::Row> rows;
    Mask first_set = 0;  ///< Tells apart the lists of one lattice for different column sets.
    int head_row = 0;    ///< For packed targets: where the queries' head lies from their top.

    bool operator<(const Key& other) const {
      return std::tie(first_set, head_row, rows) <
             std::tie(other.first_set, other.head_row, other.rows);
    }
  };

  explicit ListCache(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  /// The list for this key, from `make` if it is new. It stays valid until the next `trim`.
  template <class Make>
  auto& get(const Key& key, const Make& make) {
    auto& lists = std::get<std::map<Key, decltype(make())>>(lists_);
    auto found = lists.find(key);
    if (found == lists.end()) {
      found = lists.emplace(key, make()).first;
      bytes_ += found->second.bytes();
    }
    return found->second;
  }

  /// Accounts for a list that grew after it was made.
  void add_bytes(std::size_t bytes) { bytes_ += bytes; }

  /// Forgets everything if over the limit. Lists go out of use together, so nothing finer pays.
  void trim() {
    if (bytes_ <= limit_bytes_) return;
    lists_ = {};
    bytes_ = 0;
  }

 private:
  std::tuple<std::map<Key, TargetList>, std::map<Key, PackedByHead>, std::map<Key, DenseQueries>,
             std::map<Key, SparseQueries>>
      lists_;
  std::size_t bytes_ = 0;
  std::size_t limit_bytes_;
};

}  // namespace nqueens::core::split
