# As libnqueens.so it would take the static library's place in every C++ program's -lnqueens.
add_library(nqueens_c SHARED interface.cpp)
add_library(nqueens::c ALIAS nqueens_c)
target_include_directories(nqueens_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_link_libraries(nqueens_c PRIVATE nqueens::nqueens)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(nqueens_c PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
# oneTBB's threads outlive a count, so dlclose must not take their code away.
target_link_options(nqueens_c PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
