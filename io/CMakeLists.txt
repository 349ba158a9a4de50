require_package(fmt libfmt-dev fmt)
find_package(Iconv REQUIRED)

# What the command and the Python package share: boards, solutions and quantities as text.
file(GLOB sources CONFIGURE_DEPENDS *.cpp grid/*.cpp)
add_library(nqueens_io STATIC ${sources})
target_include_directories(nqueens_io PUBLIC ${PROJECT_SOURCE_DIR}/api/include)
target_link_libraries(nqueens_io PUBLIC nqueens_core fmt::fmt PRIVATE Iconv::Iconv)
