// A service that crashes in many ways, and what the report of each must say on every platform.

import { expect } from "vitest";

const header = `inline int sixth(const std::vector<int>& values) {
  return values.at(5); // in_header
}
`;

const source = `#include "service.hpp"
#include "helper.hpp"

class clumsy : public ae::service {
 public:
  ae::task<int> suffer(clumsy_api::mishap what) {
    using enum clumsy_api::mishap;
    co_await ae::sleep_for(1ms);
    if (what == trap) __builtin_trap(); // trap
    if (what == null) co_return peek(true);
    if (what == other_null) co_return peek(false);
    if (what == divide) co_return 7 / zero_; // divide
    if (what == index) co_return values_.at(3); // index
    if (what == other_index) co_return values_.at(4); // other_index
    if (what == in_header) co_return sixth(values_);
    if (what == bad_result) co_return *refuse(); // bad_result
    if (what == other_result) co_return *refuse() + 1; // other_result
    if (what == hoard) values_.resize(100'000'000); // hoard
    if (what == wild) co_return *reinterpret_cast<volatile int*>(0xE000'ED00); // wild
    if (what == recurse) co_return depth(0);
    while (what == count) zero_ = 0; // count
    while (true) {} // spin
  }

 private:
  int peek(bool is_first) {
    if (is_first) return *nowhere_; // null
    return *nowhere_ + 1; // other_null
  }
  ae::result<int> refuse() { return zero_ == 0 ? ae::result<int>(ae::error::denied) : 1; }
  int depth(int n) { volatile int frame[64] = {n}; return zero_ ? 0 : depth(n + 1) + frame[0]; } // recurse

  int* volatile nowhere_ = nullptr;
  volatile int zero_ = 0;
  std::vector<int> values_;
};

AE_SERVICE(clumsy);
`;

const reasons = {
  trap: "trapped",
  null: "trapped on a null pointer",
  other_null: "trapped on a null pointer",
  divide: "trapped on a division by zero",
  index: "aborted",
  other_index: "aborted",
  in_header: "aborted",
  bad_result: "aborted",
  other_result: "aborted",
  hoard: "ran out of memory",
  wild: "trapped on a wild pointer",
  recurse: "trapped on a stack overflow",
  count: "did not yield for 50 ms",
  spin: "did not yield for 50 ms",
};

export type Mishap = keyof typeof reasons;
export const mishaps = Object.keys(reasons) as Mishap[];

const sources = { "services/clumsy/clumsy.cpp": source, "services/clumsy/helper.hpp": header };

/** Its one instance is `victim`. */
export function clumsyProject(platform: string): Map<string, string> {
  return new Map(
    Object.entries({
      ...sources,
      "services/clumsy/service.yaml": "implements: clumsy_api::sufferer\n",
      "interfaces/clumsy.lidl": `namespace clumsy_api;
enum mishap { ${mishaps.join(", ")} }
service sufferer { suffer(what: mishap) -> i32; }
`,
      "deployment.yaml": `format: 1
nodes: { one: { platform: ${platform} } }
groups: { ward: { node: one, watchdog: 50ms } }
instances: { victim: { service: clumsy, in: ward } }
`,
    }),
  );
}

/** The line is the one whose comment names the mishap. */
export function reportOf(mishap: Mishap) {
  const [source] = Object.entries(sources).flatMap(([file, text]) => {
    const line = text.split("\n").findIndex((each) => each.endsWith(`// ${mishap}`)) + 1;
    return line > 0 ? [{ file, line }] : [];
  });
  const reason = expect.stringMatching(`^victim ${reasons[mishap]}.*, in service clumsy$`);
  return { group: "ward", service: "clumsy", reason, source };
}
