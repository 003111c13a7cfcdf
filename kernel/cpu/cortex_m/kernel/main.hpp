#ifndef AE_CPU_CORTEX_M_KERNEL_MAIN_HPP
#define AE_CPU_CORTEX_M_KERNEL_MAIN_HPP

namespace ae::cortex_m {

// Runs the node, once the CPU and static data are ready.
[[noreturn]] void run_node();

}  // namespace ae::cortex_m

#endif
