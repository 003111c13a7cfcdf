// All that a service can use. docs/reference/services.md describes it.

#ifndef AE_AMBIENCE_AMBIENCE_HPP
#define AE_AMBIENCE_AMBIENCE_HPP

// IWYU pragma: begin_exports
// This header is precompiled, so the usual containers and algorithms cost a service no time.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "ambience/background.hpp"
#include "ambience/buffer.hpp"
#include "ambience/client.hpp"
#include "ambience/fiber.hpp"
#include "ambience/job.hpp"
#include "ambience/log.hpp"
#include "ambience/race.hpp"
#include "ambience/result.hpp"
#include "ambience/serving.hpp"
#include "ambience/task.hpp"
#include "ambience/time.hpp"
#include "ambience/when_all.hpp"
// IWYU pragma: end_exports

#endif
