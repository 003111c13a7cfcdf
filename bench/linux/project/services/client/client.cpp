#include "../server/work.hpp"
#include "service.hpp"

class client : public ae::service {
 public:
  ae::task<bench::tally> drive(const bench::load& given, bool plain) {
    const work::load wanted{given.bytes, given.in_flight, given.whole, given.work_ticks,
                            given.micros};
    const std::size_t size = std::size_t{wanted.bytes} * wanted.in_flight;
    if (buffer_.size() != size) buffer_ = ae::buffer(size);
    if (plain) vector_.resize(size / sizeof(word));
    const std::span words(plain ? vector_.data() : reinterpret_cast<word*>(buffer_.data()),
                          size / sizeof(word));

    work::meter meter(wanted.micros, [] { return static_cast<word>(ae::now().count()); });
    co_await (wanted.in_flight == 1 ? one_by_one(wanted, words, meter)
                                    : in_batches(wanted, words, meter));
    const work::tally& total = meter.total;
    co_return {total.calls, total.wrong, total.micros, total.ticks};
  }

 private:
  using word = std::uint64_t;

  ae::task<> one_by_one(work::load wanted, std::span<word> request, work::meter& meter) const {
    for (word serial = 1; meter.wants_more(); ++serial) {
      const word expected = work::prepare(request, wanted, serial);
      const auto answer = co_await deps.server.answer(request);
      meter.count(answer && *answer == expected);
    }
  }

  ae::task<> in_batches(work::load wanted, std::span<word> words, work::meter& meter) const {
    struct open_call {
      word expected;
      ae::call<word> answer;
    };
    const std::size_t length = words.size() / wanted.in_flight;
    std::vector<open_call> open;
    for (word serial = 0; meter.wants_more(); open.clear()) {
      while (open.size() < wanted.in_flight) {
        const std::span request = words.subspan(open.size() * length, length);
        const word expected = work::prepare(request, wanted, ++serial);
        open.push_back({expected, deps.server.answer(request)});
      }
      for (open_call& call : open) {
        const auto answer = co_await call.answer;
        meter.count(answer && *answer == call.expected);
      }
    }
  }

  ae::buffer buffer_;
  std::vector<word> vector_;
};

AE_SERVICE(client);
