// The JSON that `status`, `verify` and `report` have in common. Counts are strings, since most JSON
// readers round a number over 2^53.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "report/status.hpp"

namespace nqueens::report {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json status_object(const Status& status);
Json confirmed_object(const Status& status);
Json run_object(const parallel::RunRecord& record);

}  // namespace nqueens::report
