// Lists of placements as 64-bit words, and the one operation that makes them all: strike out what a
// queen attacks, and keep the rest.
//
// Backtracking would make a list one placement at a time, with a mispredicted branch for most. A
// filter tests a whole vector of words, and moves those that pass to the front, with no branch. It
// costs a few instructions for each vector that it reads, whether the words are kept or not.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/simd.hpp"

namespace nqueens::core::split {

using Word = std::uint64_t;

/// Aligned memory for vectors of any width.
struct alignas(64) CacheLine {
  std::array<Word, 8> words;
};

/// Like std::vector, but kSlack words past its end may be read or written, so that a kernel can
/// always use whole vectors.
class WordList {
 public:
  static constexpr std::size_t kSlack = 32;

  WordList() = default;
  explicit WordList(std::span<const Word> words) : size_(words.size()) {
    words_.reserve(size_ + kSlack);
    words_.assign(words.begin(), words.end());
    words_.resize(size_ + kSlack);
  }

  std::size_t size() const { return size_; }
  std::span<const Word> words() const { return {words_.data(), size_}; }
  void clear() { size_ = 0; }

  /// Where to write up to `count` more words, which `grow` then adds to the list.
  Word* room_for(std::size_t count) {
    if (words_.size() < size_ + count + kSlack) words_.resize(size_ + count + kSlack);
    return words_.data() + size_;
  }
  void grow(std::size_t count) { size_ += count; }

  void push_back(Word word) {
    *room_for(1) = word;
    grow(1);
  }

 private:
  std::vector<Word> words_;
  std::size_t size_ = 0;
};

/// The two filters, compiled for one instruction set.
///
/// Each appends to `out` the words of `in` that pass a test, with the `added` bits set. `in` must
/// be part of another WordList.
struct Filters {
  /// Passes the words that have no bit of `unwanted`.
  void (*by_bits)(std::span<const Word> in, Word unwanted, Word added, WordList& out);

  struct Unwanted {
    Word bits;
    std::array<Word, 2> bytes;
  };

  /// Passes the words that have none of the bits, and no byte equal to the byte in the same place
  /// in either of `bytes`.
  void (*by_bytes)(std::span<const Word> in, const Unwanted& unwanted, Word added, WordList& out);
};

Filters filters_for(Simd simd);

}  // namespace nqueens::core::split
