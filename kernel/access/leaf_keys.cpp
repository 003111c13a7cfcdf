#include "access/leaf_keys.hpp"

#include <algorithm>

#include "access/reader.hpp"

namespace ae::access {

const crypto::hmac* leaf_keys::find(const crypto::digest& start, byte_view frames) const {
  for (const kept& each : kept_) {
    const bool has_frames = same(byte_view(each.frames).first(each.size), frames);
    if (has_frames && crypto::equal(each.start, start) && each.key) return &*each.key;
  }
  return nullptr;
}

void leaf_keys::keep(const crypto::digest& start, byte_view frames, const crypto::hmac& key) {
  kept& place = kept_[oldest_];
  if (frames.size() > place.frames.size()) return;
  oldest_ = (oldest_ + 1) % kept_.size();
  place.start = start;
  place.size = frames.size();
  std::ranges::copy(frames, place.frames.begin());
  place.key = key;
}

}  // namespace ae::access
