// The compiled side of status(), verify() and report(). Each gives the JSON that the command
// prints, and the package makes its classes from that, so the two cannot drift apart.
#pragma once

#include <nanobind/nanobind.h>

namespace nqueens::python {

void add_record_functions(nanobind::module_& module);

}  // namespace nqueens::python
