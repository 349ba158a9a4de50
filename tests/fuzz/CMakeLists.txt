# Each NAME_fuzzer.cpp is a libFuzzer program, which scripts/fuzz links and runs. Other builds only
# compile them, so that they cannot go stale.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  if(NQUEENS_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE nqueens_cli)
endforeach()
