# Writes the commit into a header at each build. It touches the header only when that changes.
cmake_minimum_required(VERSION 3.22)
# A copy of the source that lies inside another repository must not take that one's commit.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define NQUEENS_COMMIT \"@commit@\"\n")
