// Which of a machine's OpenCL devices count.
//
// "Every GPU" is less plain than it sounds. An old driver lists cards that cannot run the kernel,
// two drivers list one card twice, and the ranks of an MPI job may see the same cards or each its
// own. And when no GPU is listed, the driver is often there, and only hidden from OpenCL's loader.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "parallel/gpu/devices.hpp"

namespace nqueens::parallel::gpu {

using OnSkip = std::function<void(const std::string& note)>;

/// The devices with these numbers or, if there are no numbers, every GPU that can run the kernel,
/// once each. Throws std::invalid_argument, saying what to do, if there is none or one is missing.
std::vector<Listing> choose_devices(std::span<const int> numbers, const OnSkip& on_skip = {},
                                    std::vector<Listing> all = survey_devices());

/// The one step that gives this machine a GPU that OpenCL can see. `root` is where /etc and /usr
/// are looked for.
std::string driver_advice(const Installation& installation = inspect_installation(),
                          const std::filesystem::path& root = "/");

/// For each process on a node, what `cards_of` gives for its devices.
using CardsOnNode = std::vector<std::vector<std::string>>;

/// Words that name the hardware itself, so that two processes can tell whether they see the same.
std::vector<std::string> cards_of(std::span<const Listing> devices);

/// Of the devices that one process of a node has chosen, those that it should use. Each card goes
/// to one of the processes that see it. One that gets none shares a card, and that card's memory.
std::vector<Listing> share_devices(const std::vector<Listing>& chosen, const CardsOnNode& node,
                                   int rank);

}  // namespace nqueens::parallel::gpu
