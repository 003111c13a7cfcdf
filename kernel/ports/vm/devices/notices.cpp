#include "ports/vm/devices/notices.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ports/vm/devices/console.hpp"
#include "ports/vm/kernel/interrupts.hpp"

namespace ae::vm::notices {
namespace {

constinit std::vector<std::string_view> sentences;
std::size_t reported = 0;

}  // namespace

void add(std::string_view sentence) {
  if (std::ranges::find(sentences, sentence) != sentences.end()) return;
  sentences.push_back(sentence);
  console::print_line(sentence);
  has_news = true;
}

void report_to(kernel::owner_channel& owner) {
  for (; reported < sentences.size(); ++reported) {
    std::vector<std::uint8_t> text(sentences[reported].begin(), sentences[reported].end());
    owner.report_log(0, text);
  }
}

}  // namespace ae::vm::notices
