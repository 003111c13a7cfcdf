// What joins a service's class to its group. Only generated code names any of this.

#ifndef AE_AMBIENCE_SERVING_HPP
#define AE_AMBIENCE_SERVING_HPP

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "ambience/fiber.hpp"
#include "ambience/loans.hpp"
#include "ambience/ownership.hpp"
#include "ambience/signature.hpp"
#include "ambience/task.hpp"
#include "group/runtime.hpp"

namespace ae::detail {

template <class T>
inline constexpr bool is_task = false;
template <class T>
inline constexpr bool is_task<task<T>> = true;

// The value in what a procedure returns.
template <class T>
struct value_in : std::type_identity<T> {};
template <class T>
struct value_in<result<T>> : value_in<T> {};
template <class T>
struct value_in<task<T>> : value_in<T> {};
// A `long`, such as a `size_t`, is judged as the 32 bits that it has on every platform but Linux.
template <>
struct value_in<long> : std::type_identity<std::int32_t> {};
template <>
struct value_in<unsigned long> : std::type_identity<std::uint32_t> {};

// The braces here and in AE_METHOD refuse a conversion that would lose information.
template <class T, class Descriptor>
concept fits = std::same_as<stored<owned<T>>, typename Descriptor::owned> ||
               requires(void (*take)(typename Descriptor::argument), T& value) {
                 requires std::convertible_to<T&, typename Descriptor::argument>;
                 take({value});
               };

template <class Descriptor, class Value>
void reply(const group::letter& to, const Value& value) {
  group::runtime& group = group::runtime::get();
  const auto send = [&](const group::draft& result) { group.reply(to, {}, &result); };
  if constexpr (std::same_as<Value, result<>>) {
    value ? reply<Descriptor>(to, std::monostate()) : group.reply(to, value.error());
  } else if constexpr (is_result<Value>) {
    value ? reply<Descriptor>(to, *value) : group.reply(to, value.error());
  } else if constexpr (std::same_as<Value, typename Descriptor::owned>) {
    with_draft<wire::message<Descriptor>>(send, value);
  } else if constexpr (std::convertible_to<const Value&, typename Descriptor::argument>) {
    const typename Descriptor::argument converted = value;
    with_draft<wire::message<Descriptor>>(send, converted);
  } else {
    with_draft<wire::message<Descriptor>>(send, to_owned<typename Descriptor::owned>(value));
  }
}

// Apart from the coroutine that waited, whose frame would otherwise hold the result.
template <class Descriptor, class T>
[[gnu::noinline]] void reply_with_result(const group::letter& to, task<T>& ended) {
  reply<Descriptor>(to, take_result(ended));
}

// A detached coroutine that serves one request, and that its group can stop.
struct served {
  struct promise_type : detached::promise_type, group::running_procedure {
    promise_type(void* /*self*/, const group::request& incoming) {
      serving = incoming.get();
      deadline = incoming->head.deadline;
      coroutine = std::coroutine_handle<promise_type>::from_promise(*this);
      group::runtime::get().note_running(*this);
    }
    static served get_return_object() { return {}; }
  };
};

// A constant cannot cast a function's address, but it can that of a variable which holds it.
template <auto Function>
inline constexpr auto pointer_to = Function;

// One procedure of one class. `Method` is a lambda from AE_METHOD.
template <class Service, class Signature, class Method, class... Arguments>
struct binding {
  static decltype(auto) invoke(void* self, Arguments... arguments) {
    constexpr auto procedure = invoke_procedure<Method, Service, Arguments...>;
    Service& service = *static_cast<Service*>(self);
    if constexpr (std::is_void_v<decltype(procedure(service, arguments...))>) {
      procedure(service, arguments...);
      return result<>();
    } else {
      return procedure(service, arguments...);
    }
  }

  static result<typename Signature::owned> call_directly(void* self, Arguments... arguments) {
    return to_result<typename Signature::owned>(invoke(self, arguments...));
  }

  static decltype(auto) invoke_with(void* self, const Signature::arguments::held& held) {
    return std::apply(
        [self](const auto&... each) -> decltype(auto) { return invoke(self, each...); }, held);
  }

  static void serve_now(void* self, group::request incoming) {
    typename Signature::arguments::held held;
    if (!decode_arguments<typename Signature::arguments>(*incoming, held)) {
      return group::runtime::get().reply(*incoming, error::incompatible);
    }
    reply<typename Signature::returned>(*incoming, invoke_with(self, held));
  }

  static served serve_later(void* self, group::request incoming) {
    typename Signature::arguments::held held;
    if (!decode_arguments<typename Signature::arguments>(*incoming, held)) {
      co_return group::runtime::get().reply(*incoming, error::incompatible);
    }
    auto&& running = invoke_with(self, held);
    co_await end_of<std::remove_cvref_t<decltype(running)>>(running);
    reply_with_result<typename Signature::returned>(*incoming, running);
  }

  static constexpr group::procedure_type describe() {
    using returned = decltype(invoke(nullptr, std::declval<Arguments>()...));
    if constexpr (is_task<std::remove_cvref_t<returned>>) {
      const auto serve = [](void* self, group::request in) { serve_later(self, std::move(in)); };
      return {Signature::fingerprint, serve, nullptr};
    } else {
      const auto* direct = static_cast<const void*>(&pointer_to<call_directly>);
      return {Signature::fingerprint, serve_now, direct};
    }
  }
};

template <class Service, class Signature, class Method, class... Arguments>
    struct is_implemented : std::bool_constant < requires(Service& self, Arguments... arguments) {
  requires fits<
      typename value_in<std::remove_cvref_t<decltype(Method{}(self, arguments...))>>::type,
      typename Signature::returned>;
}>{};

template <class Service, class Signature, class Method>
inline constexpr bool implements =
    Signature::template apply<is_implemented, Service, Signature, Method>::value;

// Stays quiet about a procedure that is wrong, which has had its one error.
template <class Service, class Signature, class Method>
constexpr group::procedure_type bind() {
  if constexpr (implements<Service, Signature, Method>) {
    return Signature::template apply<binding, Service, Signature, Method>::describe();
  } else {
    return {};
  }
}

template <class Service>
detached run_to_end(Service& self) {
  co_await self.run();
}

// Naming `run` in a class with two bases is ambiguous exactly if the service has one, of any
// access.
struct other_run {
  void run();
};
template <class Service>
struct beside_other_run : Service, other_run {};
template <class Service>
concept has_any_run = !std::is_final_v<Service> && !requires { &beside_other_run<Service>::run; };

template <class Service>
[[deprecated("`run` will not start with the instance: it must be public, and take no arguments")]]
void warn_of_run() {}

// `RunIsProcedure` is for an interface that has a procedure of that name. This and `create` return
// `auto` so that they are instantiated at once, which puts their errors at AE_SERVICE.
template <class Service, bool RunIsProcedure>
auto start(void* self) {
  if constexpr (!RunIsProcedure && requires(Service& service) { service.run(); }) {
    constexpr bool is_coroutine = is_task<decltype(std::declval<Service&>().run())>;
    static_assert(is_coroutine, "`run` must be declared as `ae::task<> run()`");
    if constexpr (is_coroutine) run_to_end(*static_cast<Service*>(self));
  } else if constexpr (!RunIsProcedure && has_any_run<Service>) {
    warn_of_run<Service>();
  }
}

template <class Service>
auto create() {
  constexpr bool can_be_made = std::is_default_constructible_v<Service>;
  static_assert(can_be_made, "a service needs a public constructor that takes no arguments");
  void* made = nullptr;
  if constexpr (can_be_made) made = new Service();
  return made;
}

// Decodes the config of the instance that is being constructed.
template <class... Descriptors>
void read_config(typename Descriptors::owned&... fields) {
  const group::instance_spec& spec = group::runtime::get().constructing();
  if (!wire::message<Descriptors...>::decode_owned({spec.config, spec.config_size}, fields...)) {
    fail(fault::aborted);
  }
}

inline group::target server_in_slot(std::size_t slot) {
  const group::runtime& group = group::runtime::get();
  return group.target_of(group.constructing().servers[slot]);
}

}  // namespace ae::detail

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses.
// A lambda that calls the member function `name`, if the class has one that takes the arguments.
#define AE_METHOD(name)                                      \
  [](auto& self, const auto&... arguments) -> decltype(auto) \
    requires requires {                                      \
      self.name(arguments...);                               \
      self.name({arguments}...);                             \
    }                                                        \
  { return self.name(arguments...); }

// One entry of a service's table, or one short error that shows how to declare the procedure.
// The signature comes last, as it has commas.
#define AE_PROCEDURE(Service, name, message, ...)                                   \
  [] {                                                                              \
    using method = decltype(AE_METHOD(name));                                       \
    static_assert(::ae::detail::implements<Service, __VA_ARGS__, method>, message); \
    return ::ae::detail::bind<Service, __VA_ARGS__, method>();                      \
  }()
// NOLINTEND(bugprone-macro-parentheses)

#endif
