#include "update/boot_record.hpp"

#include <cstring>

namespace ae::update {

auto boot_record::entry::expected_check() const -> decltype(check) {
  crypto::sha256 hash;
  hash.add(bytes_of(*this).first(sizeof *this - sizeof check));
  decltype(check) start;
  std::memcpy(start.data(), hash.finish().data(), sizeof start);
  return start;
}

boot_record::boot_record(flash& chip, const layout& places)
    : chip_(chip), places_(places), used_(places.record_size) {
  scan(0);
  scan(1);
}

// From the end, as a unit's last whole entry is its newest.
void boot_record::scan(std::uint32_t unit) {
  std::uint32_t used = 0;
  for (std::uint32_t end = places_.record_size; end > 0; end -= sizeof(entry)) {
    const address start = places_.records[unit] + end - sizeof(entry);
    if (chip_.is_blank(start, sizeof(entry))) continue;
    if (used == 0) used = end;
    entry found;
    std::memcpy(&found, chip_.view(start, sizeof found).data(), sizeof found);
    if (found.format != entry::current_format) continue;
    if (!crypto::equal(found.check, found.expected_check())) continue;
    if (found.generation <= newest_.generation) return;
    newest_ = found;
    unit_ = unit;
    used_ = used;
    return;
  }
}

bool boot_record::append(const boot_state& next) {
  entry fresh{entry::current_format, newest_.generation + 1, next, {}};
  fresh.check = fresh.expected_check();
  // The other unit is erased even if it looks blank, as its last erase may have been cut short.
  const bool is_full = used_ == places_.record_size;
  const std::uint32_t unit = is_full ? 1 - unit_ : unit_;
  if (is_full && !chip_.erase(places_.records[unit])) return false;
  const std::uint32_t offset = is_full ? 0 : used_;
  if (!is_full) used_ += sizeof fresh;
  if (!chip_.write(places_.records[unit] + offset, bytes_of(fresh))) return false;
  newest_ = fresh;
  unit_ = unit;
  used_ = offset + sizeof fresh;
  return true;
}

}  // namespace ae::update
