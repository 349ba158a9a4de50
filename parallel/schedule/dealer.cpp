#include "parallel/schedule/dealer.hpp"

#include <algorithm>

namespace nqueens::parallel {

using core::UnitId;

Dealer::Dealer(const core::Engine& engine, UnitSource& source, const Crews& crews)
    : engine_(engine),
      source_(source),
      crews_(crews),
      has_devices_(std::ranges::any_of(crews, &Crew::is_device)),
      hands_(worker_count(crews)),
      stocks_(crews.size()) {}

Batch Dealer::next(Seat seat, std::size_t most, Batch spent) {
  spent.units.clear();
  for (;;) {
    cut_batch(seat, most, spent.units);
    if (!spent.units.empty()) return {std::move(spent.units)};
    if (draw(seat, most)) continue;

    const std::lock_guard nothing_in_transit(transit_);
    Hand& hand = hands_[seat.worker];
    const auto refills = [&](Stock& stock) { return take_from_stock(stock, hand); };
    if (!std::ranges::any_of(stocks_, refills) && !take_over(hand)) return race(seat.crew, most);
  }
}

/// From the start of the worker's own hand. It ends with a family, unless it is within one.
void Dealer::cut_batch(Seat seat, std::size_t most, std::vector<UnitId>& batch) {
  Hand& hand = hands_[seat.worker];
  const std::lock_guard lock(hand.mutex);
  std::size_t size = std::min(most, hand.waiting.size());
  if (size > 1 && size < hand.waiting.size()) {
    std::size_t whole = size;
    while (whole > 0 && !starts_family(hand.waiting, whole)) --whole;
    if (whole > 0) size = whole;
  }
  for (; size > 0; --size, hand.waiting.pop_front()) {
    batch.push_back(hand.waiting.front());
    if (has_devices_) hand.started.push_back({batch.back(), seat.crew});
  }
}

/// Returns false if the source is empty. While it waits for the source, it holds up only the
/// workers that have run out too.
bool Dealer::draw(Seat seat, std::size_t most) {
  const std::shared_lock in_transit(transit_);
  Stock& stock = stocks_[seat.crew];
  const std::lock_guard lock(stock.mutex);
  if (stock.stretches.empty() && !is_source_empty_) {
    const Crew& crew = *crews_[seat.crew];
    const Request request{crew.workers(), most, crew.longest_stretch(), crew.shortest_stretch()};
    for (Stretch& stretch : source_.take(request)) stock.stretches.push_back(std::move(stretch));
    if (stock.stretches.empty()) is_source_empty_ = true;
  }
  return take_from_stock(stock, hands_[seat.worker]);
}

bool Dealer::take_from_stock(Stock& stock, Hand& hand) {
  if (stock.stretches.empty()) return false;
  const std::lock_guard lock(hand.mutex);
  hand.waiting.assign(stock.stretches.front().begin(), stock.stretches.front().end());
  stock.stretches.pop_front();
  return true;
}

/// Returns false if no unit is waiting in any hand.
bool Dealer::take_over(Hand& hand) {
  Hand* fullest = nullptr;
  std::size_t most = 0;
  for (Hand& other : hands_) {
    const std::lock_guard lock(other.mutex);
    if (other.waiting.size() <= most) continue;
    fullest = &other;
    most = other.waiting.size();
  }
  if (fullest == nullptr) return false;

  const std::scoped_lock locks(hand.mutex, fullest->mutex);
  std::deque<UnitId>& units = fullest->waiting;
  // Between the two families that meet nearest the middle. A hand of one family is simply halved,
  // since a second preparation costs less than an idle worker.
  const std::size_t middle = units.size() / 2;
  std::size_t cut = middle;
  for (std::size_t distance = 0; distance <= middle; ++distance) {
    const bool is_later = starts_family(units, middle + distance);
    if (!is_later && !starts_family(units, middle - distance)) continue;
    cut = is_later ? middle + distance : middle - distance;
    break;
  }
  hand.waiting.assign(units.begin() + cut, units.end());
  units.resize(cut);
  return true;
}

/// Units that only other crews are counting. They are taken from the ends of batches, since those
/// crews work from the start.
Batch Dealer::race(int crew, std::size_t most) {
  Batch batch{.is_repeat = true};
  for (Hand& hand : hands_) {
    const std::lock_guard lock(hand.mutex);
    for (auto started = hand.started.rbegin();
         started != hand.started.rend() && batch.units.size() < most; ++started) {
      if (started->crew == crew || std::ranges::count(started->rivals, crew) != 0) continue;
      started->rivals.push_back(crew);
      batch.units.push_back(started->unit);
      has_raced_ = true;
    }
  }
  std::ranges::reverse(batch.units);
  return batch;
}

/// Whether another family begins at this place, which is neither of the ends.
bool Dealer::starts_family(const std::deque<UnitId>& units, std::size_t place) const {
  return place > 0 && place < units.size() &&
         engine_.family_of(units[place]) != engine_.family_of(units[place - 1]);
}

bool Dealer::is_wanted(const Batch& batch) {
  if (!has_raced_.load(std::memory_order_relaxed)) return true;
  const auto is_in_batch = [&](const Started& started) {
    return std::ranges::find(batch.units, started.unit) != batch.units.end();
  };
  return std::ranges::any_of(hands_, [&](Hand& hand) {
    const std::lock_guard lock(hand.mutex);
    return std::ranges::any_of(hand.started, is_in_batch);
  });
}

bool Dealer::accept(Seat seat, UnitId unit, core::Count /*count*/) {
  if (!has_devices_) return true;
  const auto strike_from = [unit](Hand& hand) {
    const std::lock_guard lock(hand.mutex);
    return std::erase_if(hand.started, [&](const Started& one) { return one.unit == unit; }) != 0;
  };
  // Only after a race is it anywhere but in the worker's own hand.
  return strike_from(hands_[seat.worker]) || std::ranges::any_of(hands_, strike_from);
}

bool Dealer::is_done() {
  return next(Seat{}, 1).units.empty() &&
         std::ranges::all_of(hands_, [](const Hand& hand) { return hand.started.empty(); });
}

}  // namespace nqueens::parallel
