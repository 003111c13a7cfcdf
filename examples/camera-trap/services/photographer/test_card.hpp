// What a board sends in place of a frame, as no real camera has a driver.

#pragma once

#include "../recognizer/silhouettes.hpp"
#include "service.hpp"

// Each species in turn, light on dark.
inline wildlife::image test_card(std::size_t number) {
  constexpr std::uint16_t width = 128, height = 96;
  constexpr std::size_t scale = 2, margin = 24;
  const std::span<const std::string_view> animals[] = {deer, boar, fox, hare};
  const auto rows = animals[number % std::size(animals)];
  wildlife::image card{width, height, std::vector<std::uint8_t>(std::size_t{width} * height, 40)};
  for (std::size_t y = 0; y < rows.size() * scale; ++y) {
    const std::string_view row = rows[y / scale];
    for (std::size_t x = 0; x < row.size() * scale; ++x) {
      if (row[x / scale] == '#') card.pixels[(margin + y) * width + margin + x] = 220;
    }
  }
  return card;
}
