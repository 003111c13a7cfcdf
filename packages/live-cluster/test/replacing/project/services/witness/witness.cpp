#include <map>

#include "service.hpp"

class witness : public ae::service {
 public:
  void note(std::uint32_t stream, std::uint32_t number, bool is_sound) {
    auto& [counted, seen] = streams_[stream];
    if (number >= seen.size()) seen.resize(number + 1);
    ++counted.runs;
    counted.repeats += seen[number] ? 1 : 0;
    counted.faults += is_sound ? 0 : 1;
    seen[number] = true;
  }

  steady::tally count(std::uint32_t stream) { return streams_[stream].first; }

 private:
  std::map<std::uint32_t, std::pair<steady::tally, std::vector<bool>>> streams_;
};

AE_SERVICE(witness);
