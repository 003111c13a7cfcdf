#ifndef AE_PORTS_LINUX_KERNEL_FILE_OPTIONS_HPP
#define AE_PORTS_LINUX_KERNEL_FILE_OPTIONS_HPP

#include <span>
#include <string_view>
#include <vector>

namespace ae::linux_port {

// The files of the options `--storage`, `--revoked` and `--orders`, which each take a descriptor.
class file_options {
 public:
  file_options();

  std::span<const char* const> other_options() const { return others_; }
  bool has_storage() const { return storage_ >= 0; }
  // Of a file that is large enough to map. The node ends if it was given none.
  int storage() const;
  // These are negative if it was given none.
  int revoked() const { return revoked_; }
  int orders() const { return orders_; }

 private:
  int* descriptor_for(std::string_view option);

  int storage_ = -1;
  int revoked_ = -1;
  int orders_ = -1;
  std::vector<const char*> others_;
};

}  // namespace ae::linux_port

#endif
