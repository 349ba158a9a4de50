require_package(CLI11 libcli11-dev cli11)
require_package(fmt libfmt-dev fmt)
require_package(nlohmann_json nlohmann-json3-dev nlohmann_json)

# Everything but main, so that the tests and nqueens-mpi can link it too.
file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp args/*.cpp terminal/*.cpp)
add_library(nqueens_cli STATIC ${sources})
target_compile_definitions(nqueens_cli PUBLIC NQUEENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(nqueens_cli
  PUBLIC nqueens_report nqueens_score fmt::fmt
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(nqueens_command main.cpp)
set_target_properties(nqueens_command PROPERTIES OUTPUT_NAME nqueens)
target_link_libraries(nqueens_command PRIVATE nqueens_cli)

if(TARGET nqueens_mpi)
  add_subdirectory(mpi)
endif()
