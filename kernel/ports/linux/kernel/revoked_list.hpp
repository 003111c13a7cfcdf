#ifndef AE_PORTS_LINUX_KERNEL_REVOKED_LIST_HPP
#define AE_PORTS_LINUX_KERNEL_REVOKED_LIST_HPP

#include <span>
#include <vector>

#include "access/access.hpp"
#include "node/table.hpp"

namespace ae::linux_port {

// The tokens that were revoked when the image was built, and those in the file of the option
// `--revoked DESCRIPTOR`. docs/internals/formats.md has the format.
class revoked_list {
 public:
  // With a negative descriptor, what is added lasts only until the node restarts.
  revoked_list(const kernel::table& plan, int descriptor);

  // Whether an image's list lies within what follows its table.
  static bool fits_in(byte_view after_table);

  std::span<const access::revocation> all() const { return ids_; }
  // False if it is full, or the file could not be written.
  bool add(const access::revocation& id);
  // Those of a later image. The earlier ones stay.
  void add_built_in(const kernel::table& plan);

 private:
  void load();
  bool append(byte_view bytes);

  std::vector<access::revocation> ids_;
  std::size_t most_ = 0;
  int descriptor_;
  std::size_t file_size_ = 0;
};

}  // namespace ae::linux_port

#endif
