#ifndef AE_UPDATE_LOADER_HPP
#define AE_UPDATE_LOADER_HPP

#include <cstdint>
#include <optional>

#include "update/flash.hpp"

namespace ae::update {

// Which slot to start, unless neither is whole. It begins a trial, or ends one that was cut short.
std::optional<std::uint32_t> choose_slot(flash& chip, const layout& places);

}  // namespace ae::update

#endif
