# The Python package. pip builds it through pyproject.toml, and scripts/test builds it in place.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
if(NOT Python_FOUND)
  message(FATAL_ERROR "nqueens needs Python 3.10 or later, with its headers. On Debian or Ubuntu, "
                      "install python3-dev.")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_dir OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET HINTS ${nanobind_dir})
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nqueens needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

# nanobind compiles its own sources in this folder, and they are not held to our warnings.
get_directory_property(our_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
# From Python 3.12, one build serves every later version too. Without a domain of its own, our
# translator of exceptions would also take those of every other nanobind module in the process.
nanobind_add_module(nqueens_python STABLE_ABI NB_DOMAIN nqueens NB_SUPPRESS_WARNINGS
                    native.cpp attendant.cpp records.cpp)
target_compile_options(nqueens_python PRIVATE ${our_options})
# At the -Os that nanobind chooses, GCC wrongly flags the constructor of std::stop_source.
target_compile_options(nqueens_python PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(nqueens_python PRIVATE nqueens_report)
# Another copy of the library in the process must not take the place of this one's functions.
target_link_options(nqueens_python PRIVATE LINKER:--exclude-libs,ALL)

# With PYTHONPATH=BUILD/python, the package can be imported as it stands in the source.
set(package ${PROJECT_BINARY_DIR}/python/nqueens)
set_target_properties(nqueens_python PROPERTIES
                      OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)
file(GLOB files CONFIGURE_DEPENDS nqueens/*.py* nqueens/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  # Libraries outside the system's folders, as conda's are, must still be found once installed.
  set_target_properties(nqueens_python nqueens_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS nqueens_python DESTINATION nqueens)
  install(TARGETS nqueens_command DESTINATION nqueens/bin)
endif()
