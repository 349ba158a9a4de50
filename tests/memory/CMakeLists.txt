find_package(Threads REQUIRED)

add_executable(worker_memory worker_memory.cpp)
target_link_libraries(worker_memory PRIVATE nqueens_core Threads::Threads)

# A sanitizer's own memory would be counted too.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME WorkerMemory.Bitboard16 COMMAND worker_memory bitboard 16 1 8 4)
  # The split's first three bounds; the others take minutes. The blocked board makes more lists than
  # the cache may keep.
  add_test(NAME WorkerMemory.Split18 COMMAND worker_memory split 18 1 1 10000)
  add_test(NAME WorkerMemory.Split22 COMMAND worker_memory split 22 1 8 4)
  add_test(NAME WorkerMemory.Split22Blocked COMMAND worker_memory split 22 1 3 14 blocked)
  add_test(NAME WorkerMemory.Split23 COMMAND worker_memory split 23 1 6 12)
  # The least n at which a team is promised less than its workers would have apart.
  add_test(NAME WorkerMemory.Split23Team COMMAND worker_memory split 23 3 6 12)
endif()
