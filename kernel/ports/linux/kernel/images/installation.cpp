#include "ports/linux/kernel/images/installation.hpp"

#include <algorithm>

#include "ports/linux/kernel/os/process.hpp"

namespace ae::linux_port {

installation::installation(node_image first)
    : image_(std::move(first)), words_(command_line().begin(), command_line().end()) {}

void installation::amend_udp(std::string_view value) {
  const std::string_view network = value.substr(0, value.find('=') + 1);
  for (std::size_t at = 1; at < words_.size(); ++at) {
    if (words_[at - 1] == "--udp" && words_[at].starts_with(network)) words_[at] = value;
  }
}

void installation::run_again() const {
  std::vector<const char*> arguments(words_.size() + 1);
  std::ranges::transform(words_, arguments.begin(), [](const auto& word) { return word.c_str(); });
  execute(image_.descriptor(), arguments.data());
}

}  // namespace ae::linux_port
