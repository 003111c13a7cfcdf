#include "group/log_line.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <random>
#include <string>

namespace {

std::string spelled(double number, int digits) {
  ae::group::log_line line;
  line.add_real(number, digits);
  return std::string(line.text());
}

}  // namespace

TEST_CASE("a real number is written as briefly as its digits allow") {
  CHECK(spelled(0, 6) == "0");
  CHECK(spelled(100, 6) == "100");
  CHECK(spelled(-0.00012, 6) == "-0.00012");
  CHECK(spelled(0.000012, 6) == "1.2e-5");
  CHECK(spelled(9.9999999, 6) == "10");
  CHECK(spelled(999999.7, 6) == "1e6");
  CHECK(spelled(5e-324, 6) == "4.94066e-324");
  CHECK(spelled(-HUGE_VAL, 6) == "-inf");
  CHECK(spelled(NAN, 6) == "nan");
}

TEST_CASE("any double reads back to 13 digits") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 5000; ++round) {
    const auto number = std::bit_cast<double>(random());
    if (!std::isnormal(number)) continue;
    REQUIRE(std::abs((std::strtod(spelled(number, 14).c_str(), nullptr) / number) - 1) < 1e-13);
  }
}
