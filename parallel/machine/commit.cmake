# Writes the commit into a header at each build. It touches the header only when that changes.
cmake_minimum_required(VERSION 3.22)
# Left to find the repository itself, git would take another one that this source lies inside, and
# would refuse a checkout that has another owner, as one mounted in a container has.
execute_process(COMMAND git -C ${SOURCE} --git-dir=.git describe --always --dirty --abbrev=12
                        --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define NQUEENS_COMMIT \"@commit@\"\n")
