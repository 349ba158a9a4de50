require_package(nlohmann_json nlohmann-json3-dev nlohmann_json)
require_package(OpenSSL libssl-dev openssl)

# What the command and the Python package say of checkpoints.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(nqueens_report STATIC ${sources})
target_link_libraries(nqueens_report PUBLIC nqueens_io nqueens_parallel
                      PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
