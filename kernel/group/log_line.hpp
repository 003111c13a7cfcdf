#ifndef AE_GROUP_LOG_LINE_HPP
#define AE_GROUP_LOG_LINE_HPP

#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "base/status.hpp"

namespace ae::group {

// The text of one log line. It formats numbers itself, as the C library's way costs a board 10 KiB.
class log_line {
 public:
  // Past this many bytes, a line ends in "...".
  static constexpr std::size_t limit = 1000;

  void add(std::string_view text);
  void add_signed(std::int64_t number);
  void add_unsigned(std::uint64_t number);
  // Like `%g`, with up to 14 significant digits.
  void add_real(double number, int digits);
  void add_error(error reason);

  bool is_full() const { return size_ >= limit; }
  std::string_view text() const {
    return {reinterpret_cast<const char*>(text_.view().data()), size_};
  }

 private:
  bytes text_;
  std::size_t size_ = 0;
};

}  // namespace ae::group

#endif
