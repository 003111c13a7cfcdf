#include "ports/linux/kernel/images/node_image.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "crypto/sha256.hpp"
#include "ports/linux/kernel/revoked_list.hpp"

namespace ae::linux_port {
namespace {

// The last bytes of the executable.
struct image_trailer {
  static constexpr std::uint32_t expected_magic = 0x4942'4D41;  // "AMBI"
  static constexpr std::uint32_t current_format = 1;

  std::uint32_t magic;
  std::uint32_t format;
  std::uint32_t table_offset;
  std::uint32_t image_size;
};

image_trailer trailer_of(byte_view image) {
  byte_view end = image.last(std::min(image.size(), sizeof(image_trailer)));
  return take<image_trailer>(end).value_or(image_trailer{});
}

// Gives 0, or -errno.
long copy_file(const char* path, int to) {
  // Opening a pipe would otherwise stop the node until somebody wrote to it.
  const owned_descriptor from(
      sys::call(sys::number::open, path, sys::non_blocking | sys::close_on_exec));
  if (from.get() < 0) return from.get();
  const long size = sys::size_of(from.get());
  if (size < 0) return size;
  if (std::cmp_greater(size, node_image::size_limit)) return sys::file_too_large;
  for (long at = 0; at < size;) {
    const long moved = sys::call(sys::number::sendfile, to, from.get(), &at, size - at);
    if (moved == 0) break;
    if (moved < 0) return moved;
  }
  return 0;
}

}  // namespace

node_image::node_image(owned_descriptor file)
    : file_(std::move(file)),
      whole_(descriptor(), {0, static_cast<std::uint64_t>(sys::size_of(descriptor()))},
             rights::read) {}

node_image node_image::own() {
  node_image image{owned_descriptor(open_self())};
  if (!image.has_table()) {
    give_up({"This executable has lost its groups. Was it stripped, or cut short?"});
  }
  return image;
}

owned_descriptor node_image::new_copy() {
  // MFD_EXEC, which Linux before 6.3 neither knows nor needs.
  constexpr int executable = 0x10;
  const auto create = [](int flags) {
    return sys::call(sys::number::memfd_create, "ambience-image",
                     sys::memory_close_on_exec | flags);
  };
  const long made = create(executable);
  return owned_descriptor(made == sys::invalid ? create(0) : made);
}

std::optional<node_image> node_image::load(const char* path, owned_descriptor copy,
                                           std::string& problem) {
  if (const long failure = copy_file(path, copy.get()); failure < 0) {
    problem = std::string("it cannot be read: ") + std::strerror(static_cast<int>(-failure));
    return std::nullopt;
  }
  node_image image{std::move(copy)};
  const image_trailer trailer = trailer_of(image.whole_.bytes());
  if (trailer.magic == image_trailer::expected_magic &&
      trailer.format > image_trailer::current_format) {
    problem = "its format is newer than this kernel";
  } else if (!image.has_table()) {
    problem = "it is not a Linux node's image, or is cut short";
  } else if (!image.matches_identity()) {
    problem = "it is damaged";
  } else {
    return image;
  }
  return std::nullopt;
}

bool node_image::has_table() const {
  const byte_view image = whole_.bytes();
  const image_trailer trailer = trailer_of(image);
  if (trailer.magic != image_trailer::expected_magic ||
      trailer.format != image_trailer::current_format || trailer.image_size != image.size() ||
      trailer.table_offset != whole_pages(trailer.table_offset) ||
      trailer.table_offset + sizeof(kernel::table) > image.size()) {
    return false;
  }
  const kernel::extent keys = plan().key_rows;
  const std::uint64_t size = keys.offset + (keys.count * sizeof(crypto::digest));
  return size >= sizeof(kernel::table) && trailer.table_offset + size <= image.size() &&
         revoked_list::fits_in(image.subspan(trailer.table_offset + size));
}

// The identity is the hash of the code and the table, with that field as zeros.
bool node_image::matches_identity() const {
  constexpr std::size_t field = offsetof(kernel::table, identity);
  constexpr crypto::digest blank{};
  crypto::sha256 hash;
  hash.add(whole_.bytes().first(table_offset() + field));
  hash.add(blank);
  hash.add(table_bytes().subspan(field + blank.size()));
  return hash.finish() == plan().identity;
}

std::uint32_t node_image::table_offset() const { return trailer_of(whole_.bytes()).table_offset; }

const kernel::table& node_image::plan() const {
  return *reinterpret_cast<const kernel::table*>(&whole_.bytes()[table_offset()]);
}

byte_view node_image::table_bytes() const {
  return {&whole_.bytes()[table_offset()], static_cast<const std::uint8_t*>(plan().end())};
}

std::uint32_t node_image::start_of(std::uint32_t group) const {
  const std::span groups = plan().groups();
  return group < groups.size() ? groups[group].flash_start : table_offset();
}

byte_view node_image::kernel_code() const { return whole_.bytes().first(start_of(0)); }

byte_view node_image::code_of(std::uint32_t group) const {
  return whole_.bytes().first(start_of(group + 1)).subspan(start_of(group));
}

const group_header& node_image::header_of(std::uint32_t group) const {
  return *reinterpret_cast<const group_header*>(code_of(group).data());
}

}  // namespace ae::linux_port
