// Pieces of the boards that users wait hours for, small enough for the gate.
//
// Small cases fit in the cache, and never reach the choices that the split makes for large boards.
// A piece is the first few steps of real units. The unit list may never change, so a piece is the
// same problem in every revision, however that counts it.
#pragma once

#include <vector>

#include "bench/case.hpp"

namespace nqueens::bench {

/// For each n from 23 to 26, a piece with dense colours and one with a sparse colour. They have all
/// of their units' column sets, so their tables and lists have their real sizes.
std::vector<Case> large_pieces(core::Simd simd);

/// A piece of each of those boards on an OpenCL device, for the kernel's own counts of its work.
/// PoCL's device, which is the CPU, will do. Empty in a build without OpenCL.
std::vector<Case> device_pieces();

}  // namespace nqueens::bench
