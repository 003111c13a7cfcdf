#ifndef AE_PORTS_LINUX_KERNEL_IMAGES_NODE_IMAGE_HPP
#define AE_PORTS_LINUX_KERNEL_IMAGES_NODE_IMAGE_HPP

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "node/table.hpp"
#include "ports/linux/group_abi.hpp"
#include "ports/linux/kernel/os/mapping.hpp"
#include "ports/linux/kernel/os/owned_descriptor.hpp"

namespace ae::linux_port {

// A node's executable: the kernel, each group and the table.
// docs/internals/formats.md has the format.
class node_image {
 public:
  static constexpr std::uint64_t size_limit = std::uint64_t{1} << 30U;

  // The one that this process runs. It needs no heap.
  static node_image own();
  // A file in memory for `load`, or -errno if this Linux would not run one.
  static owned_descriptor new_copy();
  // Fills the copy, so that the file may change or go. Nothing, with the reason in `problem`,
  // unless all that its identity covers is intact.
  static std::optional<node_image> load(const char* path, owned_descriptor copy,
                                        std::string& problem);

  int descriptor() const { return file_.get(); }
  const kernel::table& plan() const;
  byte_view table_bytes() const;
  byte_view kernel_code() const;
  // These two take an index in `plan`.
  byte_view code_of(std::uint32_t group) const;
  const group_header& header_of(std::uint32_t group) const;

 private:
  explicit node_image(owned_descriptor file);

  bool has_table() const;
  bool matches_identity() const;
  std::uint32_t table_offset() const;
  // Where that group starts, or the table if there are no more.
  std::uint32_t start_of(std::uint32_t group) const;

  owned_descriptor file_;
  mapping whole_;
};

}  // namespace ae::linux_port

#endif
