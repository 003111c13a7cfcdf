#ifndef AE_UPDATE_MAKE_UPDATER_HPP
#define AE_UPDATE_MAKE_UPDATER_HPP

#include <memory>

#include "node/kernel_services.hpp"

namespace ae::kernel {

// Serves `NODE.updater`. Each port that can run a board's plan defines it.
std::unique_ptr<kernel_service> make_updater(node& owner);

}  // namespace ae::kernel

#endif
