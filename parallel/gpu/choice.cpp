#include "parallel/gpu/choice.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <stdexcept>

namespace nqueens::parallel::gpu {
namespace {

namespace fs = std::filesystem;

/// The slices of one card, as under NVIDIA's MIG, have one address too, but also one platform.
bool is_same_card(const Listing& one, const Listing& other) {
  const auto same = [&](std::string Listing::*name) {
    return !(one.*name).empty() && one.*name == other.*name;
  };
  return one.platform != other.platform && (same(&Listing::uuid) || same(&Listing::pci_address));
}

std::string cannot_run(const Listing& device) {
  return label_of(device) + " cannot run the kernel: " + device.lacks;
}

std::vector<Listing> every_gpu(const std::vector<Listing>& all, const OnSkip& on_skip) {
  std::vector<Listing> chosen;
  std::vector<std::string> skipped;
  for (const Listing& device : all) {
    if (!device.is_gpu) continue;
    const auto twin =
        std::ranges::find_if(chosen, [&](auto& other) { return is_same_card(device, other); });
    if (!device.lacks.empty()) {
      skipped.push_back(cannot_run(device));
    } else if (twin != chosen.end()) {
      skipped.push_back(label_of(device) + " is " + label_of(*twin) + " under another driver");
    } else {
      chosen.push_back(device);
    }
  }
  if (chosen.empty()) {
    throw std::invalid_argument(
        skipped.empty() ? "no OpenCL device here is a GPU; " + driver_advice() + "; or pick " +
                              label_of(all.front()) + " by its number, as in --gpu=0"
                        : skipped.front() + "; " + driver_advice() + "; or count on the CPU");
  }
  for (const std::string& why : skipped) {
    if (on_skip) on_skip(why + "; it is skipped");
  }
  return chosen;
}

bool exists_quietly(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// The libraries that a folder of .icd files names, a line each.
std::string registered_in(const fs::path& folder) {
  std::string libraries;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    std::string library;
    if (entry.path().extension() == ".icd" && std::ifstream(entry.path()) >> library) {
      libraries += library + '\n';
    }
  }
  return libraries;
}

}  // namespace

std::vector<Listing> choose_devices(std::span<const int> numbers, const OnSkip& on_skip,
                                    std::vector<Listing> all) {
  if (all.empty()) {
    throw std::invalid_argument(
        has_opencl()
            ? "no OpenCL driver has a device here; " + driver_advice() + "; or count on the CPU"
            : "this build cannot use a GPU; install OpenCL's headers and loader, and build "
              "it again with -DNQUEENS_OPENCL=ON");
  }
  if (numbers.empty()) return every_gpu(all, on_skip);
  std::vector<Listing> chosen;
  for (const int number : numbers) {
    if (number < 0 || number >= std::ssize(all)) {
      throw std::invalid_argument("there is no OpenCL device " + std::to_string(number) +
                                  "; 'nqueens info' lists the devices");
    }
    if (std::ranges::count(numbers, number) > 1) {
      throw std::invalid_argument("device " + std::to_string(number) + " is picked twice");
    }
    if (!all[number].lacks.empty()) {
      throw std::invalid_argument(cannot_run(all[number]) + "; pick another, or count on the CPU");
    }
    chosen.push_back(std::move(all[number]));
  }
  return chosen;
}

std::string driver_advice(const Installation& installation, const fs::path& root) {
  if (exists_quietly(root / "usr/lib/wsl/lib/libcuda.so.1")) {
    return "NVIDIA has no OpenCL driver for WSL 2, so boot Linux itself to count on its cards";
  }
  const std::string registered = registered_in(root / "etc/OpenCL/vendors");
  if (installation.has_nvidia_driver && registered.find("libnvidia-opencl") == registered.npos) {
    return "NVIDIA's driver is here but not registered, as in its containers, so run: mkdir -p "
           "/etc/OpenCL/vendors && echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd";
  }
  // PoCL is a driver for CPUs, so to reveal it alone would not help.
  const bool has_gpu_driver = std::ranges::count(registered, '\n') >
                              (registered.find("libpocl") == registered.npos ? 0 : 1);
  if (has_gpu_driver && !installation.chosen_vendors.empty()) {
    return "OCL_ICD_VENDORS hides the drivers in /etc/OpenCL/vendors, so unset it";
  }
  const fs::path prefix = installation.loader.parent_path().parent_path();
  if (has_gpu_driver && !prefix.empty() && exists_quietly(prefix / "conda-meta") &&
      !exists_quietly(prefix / "etc/OpenCL/vendors/ocl-icd-system")) {
    return "conda's OpenCL loader does not see the system's drivers, so run: conda install -c "
           "conda-forge ocl-icd-system";
  }
  return "install your GPU's OpenCL driver";
}

std::vector<std::string> cards_of(std::span<const Listing> devices) {
  std::vector<std::string> cards;
  for (const Listing& device : devices) {
    // Where a driver tells neither, devices of one number are taken to be one card. That is the
    // safe guess, since their memory is then divided.
    const std::string hardware = device.uuid + '/' + device.pci_address;
    const auto earlier_slices = std::ranges::count_if(
        cards, [&](const std::string& card) { return card.starts_with(hardware + '#'); });
    cards.push_back(hardware + '#' +
                    std::to_string(hardware == "/" ? device.number : earlier_slices));
  }
  return cards;
}

std::vector<Listing> share_devices(const std::vector<Listing>& chosen, const CardsOnNode& node,
                                   int rank) {
  if (node.empty()) return chosen;
  std::map<std::string, std::vector<int>> viewers;
  for (int process = 0; process < std::ssize(node); ++process) {
    for (const std::string& card : node[process]) viewers[card].push_back(process);
  }
  std::map<std::string, std::vector<int>> users;
  std::vector<int> cards_held(node.size());
  for (const auto& [card, processes] : viewers) {
    const int user = std::ranges::min(processes, {}, [&](int one) { return cards_held[one]; });
    users[card].push_back(user);
    ++cards_held[user];
  }
  for (int process = 0; process < std::ssize(node); ++process) {
    if (cards_held[process] != 0 || node[process].empty()) continue;
    const auto crowd = [&](const std::string& card) { return users[card].size(); };
    users[std::ranges::min(node[process], {}, crowd)].push_back(process);
  }

  std::vector<Listing> own;
  for (std::size_t device = 0; device < chosen.size(); ++device) {
    const std::vector<int>& sharers = users[node[rank].at(device)];
    if (std::ranges::count(sharers, rank) == 0) continue;
    own.push_back(chosen[device]);
    own.back().memory_bytes /= sharers.size();
  }
  return own;
}

}  // namespace nqueens::parallel::gpu
