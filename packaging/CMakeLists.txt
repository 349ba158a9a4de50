# What `cmake --install` and CPack deliver. The installed tree can be moved: nothing in it holds
# its own prefix. scripts/test-package proves it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# All that must be built before installing, which is far less than the tests.
add_custom_target(nqueens_installable)
add_dependencies(nqueens_installable nqueens_parallel)

set_target_properties(nqueens_parallel PROPERTIES OUTPUT_NAME nqueens EXPORT_NAME nqueens)
set_target_properties(nqueens_core PROPERTIES EXPORT_NAME core)
install(TARGETS nqueens_parallel nqueens_core EXPORT nqueens
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET nqueens_c)
  set_target_properties(nqueens_c PROPERTIES EXPORT_NAME c INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS nqueens_c EXPORT nqueens INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  add_dependencies(nqueens_installable nqueens_c)
  set(c_module nqueens-c)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/api/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

get_target_property(has_opencl nqueens_parallel NQUEENS_HAS_OPENCL)
if(has_opencl)
  set(has_opencl 1)
  set(opencl_module " OpenCL")
  set(opencl_package ", ocl-icd-opencl-dev")
else()
  set(has_opencl 0)
endif()

configure_file(nqueens-config.cmake.in nqueens-config.cmake @ONLY)
set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/nqueens)
write_basic_package_version_file(nqueens-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT nqueens NAMESPACE nqueens:: FILE nqueens-targets.cmake DESTINATION ${cmake_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nqueens-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/nqueens-config-version.cmake
        DESTINATION ${cmake_dir})

file(RELATIVE_PATH libdir_to_includedir
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(module nqueens ${c_module})
  configure_file(${module}.pc.in ${module}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

foreach(command nqueens_command nqueens_mpi_command nqueens-bench)
  if(TARGET ${command})
    # Libraries outside the system's folders, as conda's are, must still be found once installed.
    set_target_properties(${command} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${command})
    add_dependencies(nqueens_installable ${command})
  endif()
endforeach()
if(TARGET nqueens_command)
  install(FILES nqueens.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/slurm-count
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
  install(FILES nqueens.bash RENAME nqueens
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The nqueens authors" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "A command, and libraries for C++20 and C, that count on every core, in
vector lanes, with checkpoints and shards for counts that take days.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  # dpkg-shlibdeps finds what the commands load. Linking the static library takes these as well.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libhwy-dev, libtbb-dev${opencl_package}")
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # With it comes the call of ldconfig.
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  if(TARGET nqueens_mpi_command)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
  endif()
  include(CPack)
endif()
