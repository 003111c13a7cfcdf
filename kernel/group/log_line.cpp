#include "group/log_line.hpp"

#include <algorithm>
#include <array>

namespace ae::group {
namespace {

using digit_buffer = std::array<char, 20>;

std::string_view spell(std::uint64_t number, digit_buffer& buffer) {
  std::size_t start = buffer.size();
  do {
    buffer[--start] = static_cast<char>('0' + (number % 10));
    number /= 10;
  } while (number != 0);
  return {&buffer[start], buffer.size() - start};
}

// Brings a positive number into [1, 10), and returns the power of ten that it took.
int normalize(double& number) {
  constexpr std::array powers = {1e256, 1e128, 1e64, 1e32, 1e16, 1e8, 1e4, 1e2, 1e1};
  int exponent = 0;
  int step = 256;
  for (const double power : powers) {
    if (number >= power) {
      number /= power;
      exponent += step;
    } else if (number * power < 10) {
      number *= power;
      exponent -= step;
    }
    step /= 2;
  }
  return exponent;
}

}  // namespace

void log_line::add(std::string_view text) {
  constexpr std::string_view cut_mark = "...";
  constexpr std::size_t spare = 32;
  const std::size_t kept = std::min(text.size(), limit - size_);
  // With no memory left, a line is cut short rather than ending the group.
  if (size_ + kept > text_.size() && !text_.resize(size_ + kept + spare)) return;
  std::copy_n(text.begin(), kept, text_.span().subspan(size_).begin());
  size_ += kept;
  if (kept < text.size()) std::ranges::copy(cut_mark, &text_.span()[limit - cut_mark.size()]);
}

void log_line::add_unsigned(std::uint64_t number) {
  digit_buffer buffer;
  add(spell(number, buffer));
}

void log_line::add_signed(std::int64_t number) {
  if (number < 0) add("-");
  const auto bits = static_cast<std::uint64_t>(number);
  add_unsigned(number < 0 ? 0 - bits : bits);
}

void log_line::add_real(double number, int digits) {
  if (__builtin_isnan(number)) return add("nan");
  if (number < 0) add("-");
  number = __builtin_fabs(number);
  if (number == 0 || __builtin_isinf(number)) return add(number == 0 ? "0" : "inf");

  int exponent = normalize(number);
  double scale = 1;
  for (int place = 1; place < digits; ++place) scale *= 10;
  digit_buffer buffer;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and far below 2^53.
  std::string_view figures = spell(static_cast<std::uint64_t>((number * scale) + 0.5), buffer);
  exponent += static_cast<int>(figures.size()) - digits;  // Rounding may have carried.
  figures = figures.substr(0, figures.find_last_not_of('0') + 1);

  const bool is_plain = exponent >= -4 && exponent < digits;
  const int whole = is_plain ? exponent + 1 : 1;
  const int count = static_cast<int>(figures.size());
  for (int place = std::min(whole - 1, 0); place < std::max(whole, count); ++place) {
    if (place == whole) add(".");
    add(place >= 0 && place < count ? figures.substr(static_cast<std::size_t>(place), 1) : "0");
  }
  if (is_plain) return;
  add("e");
  add_signed(exponent);
}

void log_line::add_error(error reason) {
  static constexpr std::array<std::string_view, 8> names = {
      "none", "timeout", "crashed", "denied", "busy", "too_large", "incompatible", "failed"};
  add(names[std::min(static_cast<std::size_t>(reason), names.size() - 1)]);
}

}  // namespace ae::group
