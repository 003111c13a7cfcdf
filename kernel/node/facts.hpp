#ifndef AE_NODE_FACTS_HPP
#define AE_NODE_FACTS_HPP

#include <memory>

#include "access/access.hpp"
#include "base/time.hpp"

namespace ae::kernel {

class node;

// Keeps the node's facts, such as a battery's level, by calling the instances that measure them.
// A constraint then never waits for one.
class fact_source : public access::facts {
 public:
  virtual ~fact_source() = default;
  // Asks for those that are due, and returns when there will be more.
  virtual micros poll() = 0;
};

std::unique_ptr<fact_source> make_fact_source(node& owner);
// Has one of those follow the node's new table. A fact that is measured as before keeps its value.
void adopt_facts(fact_source& source);

}  // namespace ae::kernel

#endif
