// Things that threads share for as long as one of them has a use for them.
//
// A thread that wants a thing while another is making it makes its own, and the first to be
// finished is the one that both keep. Waiting would take about as long, and a thread that never
// waits needs no waking when its count is stopped, or when the maker gives up.
#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace nqueens::core::split {

/// Any number of threads may call it at once.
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

}  // namespace nqueens::core::split
