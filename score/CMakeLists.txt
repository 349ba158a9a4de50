require_package(nlohmann_json nlohmann-json3-dev nlohmann_json)

# All of `nqueens bench` but its options.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(nqueens_score STATIC ${sources})
target_compile_definitions(nqueens_score PRIVATE NQUEENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(nqueens_score PUBLIC nqueens_io nqueens_parallel
                      PRIVATE nlohmann_json::nlohmann_json)
