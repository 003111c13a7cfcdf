#include "service.hpp"

class customer : public ae::service {
 public:
  // This call has no deadline to inherit, and its argument does not outlast the statement.
  ae::task<> run() {
    auto call = deps.counter.serve(std::string(40, '!'), 10);
    first_ = (co_await call).value_or("nothing");
    const auto patient = ae::within(std::chrono::hours::max(), deps.counter);
    first_ += (co_await patient.serve("?", 10)).value_or("nothing");
  }

  std::string first() const { return first_; }

 private:
  std::string first_;
};

AE_SERVICE(customer);
