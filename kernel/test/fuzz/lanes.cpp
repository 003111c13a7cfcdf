// Both ends of a pair of Linux groups, through restarts, while either writes over its lane.

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <memory>

#include "libc/heap.hpp"
#include "ports/linux/group/calling_end.hpp"
#include "ports/linux/group/serving_end.hpp"
#include "test/fuzz/target.hpp"

namespace fuzz {
namespace {

namespace os = ae::linux_port;

std::span<std::uint8_t> sparse_memory(std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return {static_cast<std::uint8_t*>(start), size};
}

bool contains(ae::byte_view memory, ae::byte_view part) {
  return part.data() >= memory.data() && part.data() + part.size() <= memory.data() + memory.size();
}

class lane_pair {
 public:
  lane_pair() {
    start_server();
    start_client();
  }

  void step(input& in) {
    switch (up_to(in, 9)) {
      case 0:
        return scribble(in, in.ConsumeBool() ? client_view_.requests : replies);
      case 1:
        return in.ConsumeBool() ? start_server() : start_client();
      case 2:
      case 3:
        return take_requests();
      case 4:
        return answer();
      case 5:
        return take_replies();
      default:
        return send(up_to(in, 2000), in.ConsumeBool());
    }
  }

  void settle() {
    for (std::uint32_t round = 0; round < 8; ++round) {
      take_replies();
      take_requests();
      answer();
    }
    require(is_damaged_ || open_.empty(), "every call ends if nobody scribbles");
  }

 private:
  static constexpr std::uint32_t instance = 7;
  static constexpr std::size_t buffer_bank = 8192;
  static inline const auto requests = sparse_memory(os::bank_count * sizeof(os::lane));
  static inline const auto replies = sparse_memory(sizeof(os::lane));
  static inline const auto buffers = sparse_memory(os::bank_count * buffer_bank);

  static void clear_head(std::span<std::uint8_t> lane) {
    std::fill_n(lane.begin(), offsetof(os::lane, entries) + (4 * sizeof(os::lane_entry)), 0);
  }

  // A real crash runs no destructors, so what these do to shared memory is undone.
  static void crash(auto& end, std::span<std::uint8_t> lane) {
    if (!end) return;
    const auto used = lane.subspan(offsetof(os::lane, arena), std::size_t{256} * 1024);
    static byte_list arena_was, buffers_were;
    arena_was.assign(used.begin(), used.end());
    buffers_were.assign(buffers.begin(), buffers.end());
    end.reset();
    std::ranges::copy(arena_was, used.begin());
    std::ranges::copy(buffers_were, buffers.begin());
  }

  static auto encoder_of(ae::byte_view data) {
    return [data](std::span<std::uint8_t> out, ae::wire::lender* lender) {
      if (lender == nullptr || !lender->lend(0, data)) std::ranges::copy(data, out.begin());
    };
  }

  os::group_setup setup_of(std::uint32_t index) const {
    return {.now = nullptr,
            .kernel = {},
            .index = index,
            .memory = 4096,
            .message_limit = 4096,
            .call_limit = 80,
            .lives = lives_.data(),
            .wires = wires_,
            .pairs = {},
            .buffers = {}};
  }

  void start_server() {
    held_.clear();
    if (!server_) clear_head(replies);
    crash(server_, replies);
    lives_[1] = os::next_life(lives_[1], os::no_bank);
    server_ = std::make_unique<os::serving_end>(server_setup_, server_view_);
  }

  // In a bank that the server does not claim, as the kernel would choose.
  void start_client() {
    const std::uint32_t claimed = reinterpret_cast<const os::lane*>(replies.data())->held_banks;
    const auto bank = static_cast<std::uint32_t>(std::countr_one(claimed));
    if (bank >= os::bank_count) return;
    crash(client_, client_view_.requests);
    open_.clear();
    client_view_.requests = requests.subspan(bank * sizeof(os::lane), sizeof(os::lane));
    clear_head(client_view_.requests);
    lives_[0] = os::next_life(lives_[0], bank);
    pool_ = std::make_unique<os::buffer_pool>(buffers.subspan(bank * buffer_bank, buffer_bank));
    client_ = std::make_unique<os::calling_end>(client_setup_, client_view_, *pool_);
  }

  // The counters, and the heads and loans of the first entries.
  void scribble(input& in, std::span<std::uint8_t> lane) {
    const std::size_t entry = offsetof(os::lane, entries) + (up_to(in, 3) * sizeof(os::lane_entry));
    const std::size_t at = in.ConsumeBool() ? up_to(in, 191) : entry + up_to(in, 63);
    lane[at] = in.ConsumeIntegral<std::uint8_t>();
    is_damaged_ = true;
  }

  // Every byte of a call's arguments is its id.
  void send(std::uint32_t size, bool as_buffer) {
    const std::uint32_t id = ++last_id_;
    byte_list plain(size);
    std::uint8_t* buffer = as_buffer ? pool_->allocate(size) : nullptr;
    const std::span data = buffer != nullptr ? std::span(buffer, size) : std::span(plain);
    std::ranges::fill(data, id);
    const auto encoder = encoder_of(data);
    if (client_->send({.id = id, .server = instance}, {size, encoder}).ok()) open_[id] = size;
    pool_->release(buffer);
  }

  void take_requests() {
    ae::list<ae::group::letter> arrived;
    server_->collect(arrived, false);
    for (ae::group::letter& each : arrived) {
      held_.push_back(each);
      require(each.head.server == instance && each.head.client == 0, "a request is as wired");
      const ae::byte_view viewed = each.peer->arguments;
      require(viewed.empty() || contains(requests, viewed), "arguments are in the lane");
      for (const ae::wire::loan& lent : each.loans()) {
        require(contains(buffers, lent.run), "a loan is in the client's buffers");
      }
    }
  }

  void answer() {
    for (ae::group::letter& each : held_) {
      const ae::byte_view data = each.loans().empty() ? each.arguments() : each.loans()[0].run;
      require(is_damaged_ || is_filled(data, each.head.id), "arguments last until the answer");
      const auto encoder = encoder_of(data);
      const ae::group::draft echo(data.size(), encoder);
      ae::extract(each)->peer->answer({}, &echo);
    }
  }

  void take_replies() {
    ae::owning_list<ae::group::letter> arrived;
    client_->collect(arrived);
    for (const ae::group::letter& each : arrived) {
      const auto call = open_.extract(each.head.id);
      require(!call.empty(), "a call ends once");
      if (is_damaged_ || each.head.outcome.reason() == ae::error::crashed) continue;
      require(each.payload.size() == call.mapped() && is_filled(each.payload.view(), each.head.id),
              "a call gets its own answer");
    }
  }

  static bool is_filled(ae::byte_view data, std::uint8_t value) {
    return data.empty() || (data.front() == value && data.back() == value);
  }

  std::array<os::life, 2> lives_ = {};
  std::array<os::wiring, 1> wires_ = {{{0, 1, instance}}};
  os::group_setup client_setup_ = setup_of(0);
  os::group_setup server_setup_ = setup_of(1);
  os::pair_view client_view_{0, 1, {}, {}, {}, replies};
  os::pair_view server_view_{0, 1, {}, requests, buffers, replies};
  std::unique_ptr<os::buffer_pool> pool_;
  std::unique_ptr<os::calling_end> client_;
  std::unique_ptr<os::serving_end> server_;
  ae::owning_list<ae::group::letter> held_;
  std::map<std::uint32_t, std::uint32_t> open_;  // Sizes, by id.
  std::uint32_t last_id_ = 0;
  bool is_damaged_ = false;
};

}  // namespace

void lanes(input& in) {
  lane_pair pair;
  while (in.remaining_bytes() > 0) pair.step(in);
  pair.settle();
}

}  // namespace fuzz
