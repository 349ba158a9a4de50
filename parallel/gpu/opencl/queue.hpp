// One host thread's line to a card, and the buffers that it keeps there.
//
// A blocking OpenCL call spins a whole core under NVIDIA's and Intel's drivers, and cannot be
// interrupted. So a queue waits by asking and sleeping. Copies do block, but they are made only
// when the queue is idle, and then no command is left pointing at the host's memory if the pulse
// throws.
#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <span>
#include <thread>
#include <vector>

#include "parallel/gpu/opencl/card.hpp"
#include "parallel/machine/stopwatch.hpp"

namespace nqueens::parallel::gpu {

class Queue {
 public:
  explicit Queue(Card& card) : card_(card), commands_(card.context(), card.device()) {}

  /// An abandoned launch may still be running, and a driver must not be unloaded under it.
  ~Queue() {
    if (!is_waiting_) return;
    try {
      run_in_background([commands = commands_] { clFinish(commands()); });
    } catch (const std::exception&) {
      clFinish(commands_());
    }
  }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  Card& card() const { return card_; }
  const cl::CommandQueue& commands() const { return commands_; }

  /// The card's time that the launches have taken, by the host's clock: some drivers keep none.
  double seconds() const { return seconds_; }

  /// Whether launches have the card to themselves, which makes `seconds` exact.
  void set_alone(bool is_alone) { is_alone_ = is_alone; }

  /// This queue's own object, since setting a kernel's arguments is not safe from two threads.
  cl::Kernel& join_kernel(const Variant& variant, const Pulse& pulse) {
    cl::Kernel& kernel = kernels_[variant];
    if (kernel() == nullptr) kernel = card_.join_kernel(variant, pulse);
    return kernel;
  }

  /// Runs a kernel to its end, and returns its seconds.
  template <class... Arguments>
  double launch(cl::Kernel& kernel, const cl::NDRange& threads, const cl::NDRange& group,
                const Pulse& pulse, const Arguments&... arguments) {
    cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
    const Card::Turn turn(card_, is_alone_, pulse);
    const Stopwatch stopwatch;
    cl::Event done;
    commands_.enqueueNDRangeKernel(kernel, cl::NullRange, threads, group, nullptr, &done);
    wait_for(done, pulse);
    const double seconds = stopwatch.seconds() / turn.company();
    seconds_ += seconds;
    return seconds;
  }

  void wait_for(const cl::Event& event, const Pulse& pulse) {
    is_waiting_ = true;
    commands_.flush();
    for (const Stopwatch waiting;; pulse()) {
      const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
      is_waiting_ = status != CL_COMPLETE;
      if (!is_waiting_) return;
      if (status < 0) throw cl::Error(status, "a launch");
      // A nap is a thirtieth of the wait so far. The card has another queue's launch meanwhile.
      const double nap = std::clamp(waiting.seconds() / 30, 50e-6, 10e-3);
      std::this_thread::sleep_for(std::chrono::duration<double>(nap));
    }
  }

 private:
  Card& card_;
  cl::CommandQueue commands_;
  std::map<Variant, cl::Kernel> kernels_;
  double seconds_ = 0;
  bool is_alone_ = false;
  bool is_waiting_ = false;
};

/// An array on the card. It only ever grows, since allocating stalls every queue.
template <class Item>
class Buffer {
 public:
  explicit Buffer(Queue& queue) : queue_(queue) {}

  const cl::Buffer& memory() const { return memory_; }
  std::size_t capacity() const { return capacity_; }

  /// Growing loses the contents.
  const cl::Buffer& reserve(std::size_t items) {
    if (items <= capacity_ && capacity_ != 0) return memory_;
    const std::size_t roomy =
        std::min(items + items / 4 + 1, queue_.card().buffer_bytes() / sizeof(Item));
    capacity_ = 0;
    memory_ = {};  // First, or the card would need room for both.
    memory_ = cl::Buffer(queue_.card().context(), CL_MEM_READ_WRITE,
                         std::max(items, roomy) * sizeof(Item));
    capacity_ = std::max(items, roomy);
    return memory_;
  }

  void write(std::size_t first, std::span<const Item> items) const {
    if (items.empty()) return;
    queue_.commands().enqueueWriteBuffer(memory_, CL_TRUE, first * sizeof(Item), items.size_bytes(),
                                         items.data());
  }

  const cl::Buffer& assign(std::span<const Item> items) {
    reserve(items.size());
    write(0, items);
    return memory_;
  }

  void clear(std::size_t first, std::size_t items, const Pulse& pulse) {
    cl::Event done;
    queue_.commands().enqueueFillBuffer(memory_, cl_uint{0}, first * sizeof(Item),
                                        items * sizeof(Item), nullptr, &done);
    queue_.wait_for(done, pulse);
  }

  std::vector<Item> read(std::size_t items) const {
    std::vector<Item> copy(items);
    queue_.commands().enqueueReadBuffer(memory_, CL_TRUE, 0, items * sizeof(Item), copy.data());
    return copy;
  }

 private:
  Queue& queue_;
  cl::Buffer memory_;
  std::size_t capacity_ = 0;
};

}  // namespace nqueens::parallel::gpu
