#ifndef AE_AMBIENCE_CLIENT_HPP
#define AE_AMBIENCE_CLIENT_HPP

#include <chrono>
#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include "ambience/awaiter.hpp"
#include "ambience/loans.hpp"
#include "ambience/ownership.hpp"
#include "ambience/signature.hpp"
#include "ambience/time.hpp"

namespace ae {

// A call that is under way. `co_await` gives its result. If it is dropped, it is still made.
template <class T>
class call {
 public:
  using result_type = result<T>;
  using decoder = bool (*)(byte_view, detail::stored<T>&);

  explicit call(result<T> direct) : outcome_(std::move(direct)) {}
  call(std::unique_ptr<group::open_call> open, decoder decode)
      : outcome_(error::busy), open_(std::move(open)), decode_(decode) {}

  detail::awaiter<call> operator co_await() & { return detail::awaiter<call>(*this); }
  detail::prompt_awaiter<call> operator co_await() && {
    return detail::prompt_awaiter<call>(*this);
  }

 private:
  friend detail::awaiter<call>;

  group::completion* completion() { return open_.get(); }

  result<T> take() {
    const std::unique_ptr<group::open_call> ended = std::move(open_);
    if (!ended) return std::exchange(outcome_, error::failed);
    outcome_ = error::failed;
    if (!ended->outcome.ok()) return ended->outcome.reason();
    detail::stored<T> value{};
    // Not `incompatible`, which promises that the procedure did not run.
    if (!decode_(ended->reply->payload(), value)) return error::failed;
    if constexpr (std::is_void_v<T>) {
      return {};
    } else {
      return value;
    }
  }

  result<T> outcome_;
  std::unique_ptr<group::open_call> open_;
  decoder decode_ = nullptr;
};

namespace detail {

template <class Message>
std::unique_ptr<group::open_call> begin_copying(const group::target& to, std::uint32_t procedure,
                                                const auto&... arguments) {
  const auto begin = [&](const group::draft& message) {
    return group::runtime::get().begin_call(to, procedure, message);
  };
  return with_draft<Message>(begin, arguments...);
}

template <class Message, class... Arguments>
std::unique_ptr<group::open_call> begin_call(const group::target& to, std::uint32_t procedure,
                                             const Arguments&... arguments) {
  if constexpr (may_be_lent<Arguments...>) {
    group::target borrower = to;
    auto open = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return begin_copying<Message>(borrower, procedure,
                                    unless_lent(borrower, Index, arguments)...);
    }(std::index_sequence_for<Arguments...>());
    if (borrower.loans != 0 && (!open || open->is_done)) group::port::withdraw(borrower.loans);
    return open;
  } else {
    return begin_copying<Message>(to, procedure, arguments...);
  }
}

// The base of each generated client. Where its server is was settled when the group started.
struct client {
  group::target ae_target;

  template <class Signature>
  call<typename Signature::owned> ae_call(const auto&... arguments) const {
    using owned = Signature::owned;
    group::runtime& group = group::runtime::get();
    group::direct_call record;
    if (const void* direct = group.enter_direct(ae_target, Signature::fingerprint, record)) {
      const auto function = *static_cast<const Signature::direct_function*>(direct);
      result<owned> outcome = function(ae_target.local->self, arguments...);
      if (!group.leave_direct(record, outcome.error())) outcome = error::timeout;
      return call<owned>(std::move(outcome));
    }
    return {
        begin_call<typename Signature::arguments>(ae_target, Signature::fingerprint, arguments...),
        wire::message<typename Signature::returned>::decode_owned};
  }
};

}  // namespace detail

// The same dependency with a deadline of its own: `ae::within(200ms, deps.sensor).sample()`.
// An inherited deadline still holds if it is sooner.
template <class Count, class Period, std::derived_from<detail::client> Client>
Client within(std::chrono::duration<Count, Period> limit, Client dependency) {
  dependency.ae_target.limit = detail::to_micros(limit);
  return dependency;
}

}  // namespace ae

#endif
