// Both ends of a pair of Linux groups, through restarts and turns of their gate, while either
// writes over its lane.

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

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

class lane_pair final : os::kernel_way {
 public:
  lane_pair() {
    start_server();
    start_client();
  }

  void step(input& in) {
    switch (up_to(in, 10)) {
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
      case 6:
        return turn_gate();
      default:
        return call(up_to(in, 2000), in.ConsumeBool());
    }
  }

  void settle() {
    while (gate_.now() != os::passage::open) turn_gate();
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

  void report_start(const ae::entry_head& /*request*/) override {}
  bool is_backed_up() const override { return false; }

  bool send(const ae::entry_head& request, const ae::group::draft& payload) override {
    byte_list arguments(payload.size());
    payload.write(arguments.data());
    const auto call = open_.find(request.id);
    require(call != open_.end(), "only an open call makes a detour");
    require(is_damaged_ || (arguments.size() == call->second && is_filled(arguments, request.id)),
            "a detour has the call's own arguments");
    detours_.push_back(request.id);
    return true;
  }

  os::kernel_way& as_kernel() { return *this; }
  void turn_gate() { ++gate_.turn; }

  static os::group_setup setup() {
    return {.now = [] { return ae::micros{0}; },
            .kernel = {},
            .memory = 4096,
            .message_limit = 4096,
            .call_limit = 80,
            .pairs = {},
            .buffers = {}};
  }

  void start_server() {
    held_.clear();
    if (!server_) clear_head(replies);
    crash(server_, replies);
    gate_.server = os::next_life(gate_.server, os::no_bank);
    server_ = std::make_unique<os::serving_end>(setup_, server_view_);
  }

  // In a bank that the server does not claim, as the kernel would choose.
  void start_client() {
    const std::uint32_t claimed = reinterpret_cast<const os::lane*>(replies.data())->held_banks;
    const auto bank = static_cast<std::uint32_t>(std::countr_one(claimed));
    if (bank >= os::bank_count) return;
    crash(client_, client_view_.requests);
    open_.clear();
    detours_.clear();
    client_view_.requests = requests.subspan(bank * sizeof(os::lane), sizeof(os::lane));
    clear_head(client_view_.requests);
    gate_.client = os::next_life(gate_.client, bank);
    pool_ = std::make_unique<os::buffer_pool>(buffers.subspan(bank * buffer_bank, buffer_bank));
    client_ = std::make_unique<os::calling_end>(setup_, client_view_, *pool_, as_kernel());
  }

  // The counters, and the heads and loans of the first entries.
  void scribble(input& in, std::span<std::uint8_t> lane) {
    const std::size_t entry = offsetof(os::lane, entries) + (up_to(in, 3) * sizeof(os::lane_entry));
    const std::size_t at = in.ConsumeBool() ? up_to(in, 191) : entry + up_to(in, 63);
    lane[at] = in.ConsumeIntegral<std::uint8_t>();
    is_damaged_ = true;
  }

  // Every byte of a call's arguments is its id.
  void call(std::uint32_t size, bool as_buffer) {
    const std::uint32_t id = ++last_id_;
    byte_list plain(size);
    std::uint8_t* buffer = as_buffer ? pool_->allocate(size) : nullptr;
    const std::span data = buffer != nullptr ? std::span(buffer, size) : std::span(plain);
    std::ranges::fill(data, id);
    const auto encoder = encoder_of(data);
    open_[id] = size;
    if (!client_->send({.id = id, .server = instance}, {size, encoder}).ok()) open_.erase(id);
    pool_->release(buffer);
  }

  void take_requests() {
    ae::list<ae::group::letter> arrived;
    server_->collect(arrived, false);
    for (ae::group::letter& each : arrived) {
      held_.push_back(each);
      require(each.head.server == instance && each.head.client == 0, "a request is as wired");
      const ae::byte_view viewed = each.peer->arguments();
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
    for (const std::uint32_t id : std::exchange(detours_, {})) {
      require(open_.erase(id) == 1, "a call that made a detour ends nowhere else");
      client_->note_kernel_reply(id);
    }
    for (const ae::group::letter& each : arrived) {
      const auto call = open_.extract(each.head.id);
      require(!call.empty(), "a call ends once");
      if (is_damaged_ || each.head.outcome.reason() == ae::error::crashed) continue;
      if (gate_.turn > 0 && each.head.outcome.reason() == ae::error::busy) continue;
      require(each.payload().size() == call.mapped() && is_filled(each.payload(), each.head.id),
              "a call gets its own answer");
    }
  }

  static bool is_filled(ae::byte_view data, std::uint8_t value) {
    return data.empty() || (data.front() == value && data.back() == value);
  }

  os::gate gate_ = {};
  os::group_setup setup_ = setup();
  os::pair_view client_view_{true, {}, &gate_, {&instance, 1}, {}, {}, replies};
  os::pair_view server_view_{false, {}, &gate_, {&instance, 1}, requests, buffers, replies};
  std::unique_ptr<os::buffer_pool> pool_;
  std::unique_ptr<os::calling_end> client_;
  std::unique_ptr<os::serving_end> server_;
  ae::owning_list<ae::group::letter> held_;
  std::map<std::uint32_t, std::uint32_t> open_;  // Sizes, by id.
  std::vector<std::uint32_t> detours_;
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
