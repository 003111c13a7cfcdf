#include "node/facts.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

// A value outlasts one failed measurement, but not two.
constexpr micros periods_of_life = 3;

class polled_facts final : public fact_source, caller {
 public:
  explicit polled_facts(node& owner)
      : node_(owner), rows_(owner.plan().facts()), states_(new state[rows_.size()]) {}

  const value* find(std::uint32_t name) override {
    const fact_row* row = find_row(rows_, &fact_row::name, name);
    if (row == nullptr) return nullptr;
    const state& known = states_[row - rows_.data()];
    return now() < known.fresh_until ? &known.latest : nullptr;
  }

  micros poll() override {
    micros next = never;
    for (std::uint32_t index = 0; index < rows_.size(); ++index) {
      if (now() >= states_[index].due) ask(index);
      next = std::min(next, states_[index].due);
    }
    return next;
  }

  void adopt() {
    node_.abandon(*this);
    const std::span<const fact_row> rows = node_.plan().facts();
    std::unique_ptr<state[]> states(new state[rows.size()]);
    for (const fact_row& row : rows) {
      const fact_row* before = find_row(rows_, &fact_row::name, row.name);
      if (before == nullptr || !std::ranges::equal(bytes_of(*before), bytes_of(row))) continue;
      states[&row - rows.data()] = states_[before - rows_.data()];
      states[&row - rows.data()].due = 0;
    }
    first_ticket_ += static_cast<std::uint32_t>(rows_.size());
    rows_ = rows;
    states_ = std::move(states);
  }

 private:
  struct state {
    value latest = {};
    micros due = 0;
    micros fresh_until = 0;
  };

  micros now() { return node_.machine().now(); }
  micros period_of(std::uint32_t index) const { return rows_[index].every_ms * millisecond; }

  void ask(std::uint32_t index) {
    states_[index].due = now() + period_of(index);
    constexpr std::uint8_t no_arguments = 0;  // An empty struct takes a byte.
    std::optional<bytes> arguments = bytes::copy(bytes_of(no_arguments));
    if (!arguments) return;
    node_.deliver({.server = rows_[index].instance,
                   .procedure = rows_[index].procedure,
                   .traced = {},
                   .deadline = states_[index].due,
                   .arguments = std::move(*arguments),
                   .back = {this, first_ticket_ + index}});
  }

  void finish(std::uint32_t ticket, status outcome, bytes result) override {
    const std::uint32_t index = ticket - first_ticket_;
    if (index >= rows_.size()) return;  // It was asked under an earlier table.
    value measured{.type = rows_[index].type, .bytes = {}};
    if (!outcome.ok() || result.size() > measured.bytes.size()) return;
    std::ranges::copy(result.view(), measured.bytes.begin());
    states_[index].latest = measured;
    states_[index].fresh_until = now() + (periods_of_life * period_of(index));
  }

  node& node_;
  std::span<const fact_row> rows_;
  std::unique_ptr<state[]> states_;
  std::uint32_t first_ticket_ = 0;
};

}  // namespace

std::unique_ptr<fact_source> make_fact_source(node& owner) {
  return std::make_unique<polled_facts>(owner);
}

void adopt_facts(fact_source& source) { static_cast<polled_facts&>(source).adopt(); }

}  // namespace ae::kernel
