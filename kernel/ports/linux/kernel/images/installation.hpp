#ifndef AE_PORTS_LINUX_KERNEL_IMAGES_INSTALLATION_HPP
#define AE_PORTS_LINUX_KERNEL_IMAGES_INSTALLATION_HPP

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ports/linux/kernel/images/node_image.hpp"

namespace ae::linux_port {

// What the node runs, and would run again: the latest image, and the command line as amended since.
class installation {
 public:
  explicit installation(node_image first);

  const node_image& image() const { return image_; }
  node_image exchange_image(node_image next) { return std::exchange(image_, std::move(next)); }
  // Takes the place of the value of that network's `--udp`.
  void amend_udp(std::string_view value);
  [[noreturn]] void run_again() const;

 private:
  node_image image_;
  std::vector<std::string> words_;
};

}  // namespace ae::linux_port

#endif
