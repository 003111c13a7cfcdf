#include "ports/linux/group/serving_end.hpp"

#include <algorithm>
#include <vector>

namespace ae::linux_port {
namespace {

constexpr std::uint32_t requests_per_turn = 16;

byte_view bank_in(byte_view banks, std::uint32_t bank) {
  return banks.subspan(bank * (banks.size() / bank_count), banks.size() / bank_count);
}

}  // namespace

// One whose arguments came in its entry, and so were copied.
class serving_end::request : public group::peer_request {
 public:
  request(serving_end& from, std::uint32_t id) : from_(from), life_(from.client_life_), id_(id) {
    ++from_.open_requests_;
  }

  ~request() override {
    if (is_current()) --from_.open_requests_;
  }

  status answer(status outcome, const group::draft* result) override {
    return is_current() ? from_.reply(id_, outcome, result) : outcome;
  }

  byte_view arguments() const override { return {}; }
  std::span<const wire::loan> loans() const override { return {}; }

 protected:
  bool is_current() const { return life_ == from_.client_life_; }

  serving_end& from_;
  life life_;

 private:
  std::uint32_t id_;
};

// One whose arguments stay in the client's bank.
class serving_end::large_request final : public request {
 public:
  // Null if a loan is out of bounds.
  static std::unique_ptr<request> of(serving_end& from, std::uint32_t id, byte_view message,
                                     byte_view lent) {
    auto made = std::make_unique<large_request>(from, id, message);
    const byte_view buffers = bank_in(from.pair_.buffers, bank_of(made->life_));
    while (auto each = take<lane_loan>(lent)) {
      asm volatile("" : "+m"(*each));  // The check must be of the copy.
      const std::optional<byte_view> run = part_of(buffers, each->from, each->size);
      if (!run) return nullptr;
      made->loans_.push_back({each->at, *run});
    }
    return made;
  }

  large_request(serving_end& from, std::uint32_t id, byte_view message)
      : request(from, id), message_(message) {
    ++from_.readers_[bank_of(life_)];
  }

  ~large_request() override {
    if (--from_.readers_[bank_of(life_)] == 0 && !is_current()) from_.claim_banks();
  }

  byte_view arguments() const override { return message_; }
  std::span<const wire::loan> loans() const override { return loans_; }

 private:
  byte_view message_;
  std::vector<wire::loan> loans_;
};

serving_end::serving_end(const group_setup& setup, const pair_view& pair)
    : setup_(setup), pair_(pair), lanes_(replies(), pair) {
  claim_banks();
}

void serving_end::collect(list<group::letter>& arrived, bool is_busy) {
  follow_client();
  if (can_join()) {
    has_joined_ = true;
    lanes_.begin_session(due_session());
  }
  if (!has_joined_) return;
  lanes_.flush();
  for (receipt& each : lanes_.sent) {
    if (lanes_.has_been_read(each)) extract(each);
  }
  // However busy the group is, a client with nothing here gets one call in.
  const std::uint32_t least = open_requests_ == 0 ? 1 : 0;
  const std::uint32_t count = std::min(takeable(), is_busy ? least : requests_per_turn);
  for (std::uint32_t taken = 0; taken < count; ++taken) take_request(lanes_.read(), arrived);
  lanes_.finish_reading();
}

bool serving_end::has_news() {
  return observe(pair_.gate->client) != client_life_ || can_join() || takeable() > 0 ||
         lanes_.can_flush();
}

// A client that floods, or leaves its replies unread, is left waiting, and costs no more memory.
std::uint32_t serving_end::takeable() {
  if (!has_joined_ || !lanes_.waiting.empty()) return 0;
  return std::min(lanes_.unread(), setup_.call_limit - open_requests_);
}

// It looks again after each claim, as the kernel may have given that bank to a later life by then.
void serving_end::follow_client() {
  while (observe(pair_.gate->client) != client_life_) {
    client_life_ = observe(pair_.gate->client);
    has_joined_ = false;
    open_requests_ = 0;
    lanes_.waiting.clear();
    lanes_.sent.clear();
    claim_banks();
    const std::uint32_t bank = bank_of(client_life_);
    const void* requests = bank == no_bank ? nullptr : bank_in(pair_.requests, bank).data();
    lanes_.face(static_cast<const lane*>(requests));
  }
}

void serving_end::claim_banks() const {
  std::uint32_t held = 0;
  for (std::uint32_t bank = 0; bank < bank_count; ++bank) {
    if (readers_[bank] > 0 || bank == bank_of(client_life_)) held |= 1U << bank;
  }
  __atomic_store_n(&replies().held_banks, held, __ATOMIC_SEQ_CST);
}

status serving_end::admit(const arrival& incoming) const {
  if (!pair_.carries(incoming.head.server)) return error::denied;
  // Its wire may be gone. If it is not, the client can call again through the kernel.
  if (pair_.gate->now() == passage::shut) return error::busy;
  if (incoming.head.size > std::min(setup_.message_limit, setup_.memory)) return error::too_large;
  if (!incoming.payload) return error::incompatible;
  return {};
}

void serving_end::take_request(const arrival& incoming, list<group::letter>& arrived) {
  const entry_head& head = incoming.head;
  const auto refuse = [&](status verdict) { reply(head.id, verdict); };
  if (const status verdict = admit(incoming); !verdict.ok()) return refuse(verdict);
  const byte_view payload = incoming.payload.value_or(byte_view());
  auto origin = incoming.is_inline() ? std::make_unique<request>(*this, head.id)
                                     : large_request::of(*this, head.id, payload, incoming.loans);
  if (!origin) return refuse(error::incompatible);
  const entry_head checked{.kind = entry_kind::request,
                           .is_alone = open_requests_ == 1,
                           .id = head.id,
                           .server = head.server,
                           .procedure = head.procedure,
                           .traced = head.traced,
                           .deadline = head.deadline};
  auto taken =
      group::letter::of(checked, group::draft(incoming.is_inline() ? payload : byte_view()));
  if (!taken) return refuse(error::busy);
  taken->peer = std::move(origin);
  arrived.push_back(*taken.release());
}

status serving_end::reply(std::uint32_t id, status outcome, const group::draft* result) {
  entry_head head{.kind = entry_kind::reply, .outcome = outcome, .id = id};
  if (result != nullptr) {
    if (result->size() <= setup_.message_limit && send(head, *result)) return outcome;
    head.outcome = error::too_large;
  }
  send(head, group::draft());
  return head.outcome;
}

bool serving_end::send(const entry_head& head, const group::draft& payload) {
  if (lanes_.try_write(head, payload)) return true;
  const bool is_posted = lanes_.post(head, payload);
  lanes_.flush();
  return is_posted;
}

}  // namespace ae::linux_port
