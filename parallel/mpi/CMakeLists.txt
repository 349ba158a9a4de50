# A target of its own, so that the library never links MPI.
add_library(nqueens_mpi STATIC channel.cpp follower.cpp leader.cpp)
target_link_libraries(nqueens_mpi PUBLIC nqueens_parallel PRIVATE MPI::MPI_CXX)
