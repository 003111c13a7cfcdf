#include "ports/vm/kernel/traps.hpp"

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/panic.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {

// Every trap starts at its top, whatever the stack pointer was. The rest is room for a panic.
struct alignas(16) trap_stack {
  std::array<std::uint8_t, 2048> below;
  trap frame;
};

extern "C" {
trap_stack ae_trap_stack;
std::uintptr_t ae_kernel_stack;
std::uintptr_t ae_group_stack;
fpu_state* ae_saved_fpu;
std::uint32_t ae_sse_control = 0x1f80;  // Rounds to nearest, and raises no exception.

// Defined below.
extern const std::uint8_t ae_vectors[], ae_on_debug[], ae_ignore[], ae_on_kernel_call[];

[[noreturn]] void ae_on_kernel_fault() {
  const trap& fault = ae_trap_stack.frame;
  panic(fault.vector == vectors::page_fault ? "it had a page fault" : "it had a fault", fault.rip);
}
}

static_assert(sizeof(trap_stack) == 2224 && sizeof(fpu_state) == 512, "as the assembly has them");

// The selectors are those of `segments` below.
asm(R"(
  .macro leave_kernel
    push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15
    mov %rsp, ae_kernel_stack(%rip)
  .endm

  .pushsection .text
  .balign 16
ae_vectors:
  .set vector, 0
  .rept 96
    .org ae_vectors + vector * 16
    .if ((0x60227d00 >> (vector & 31)) & 1) == 0 || vector >= 32
      push $0  # The CPU pushes an error code only for those in that mask.
    .endif
    push $vector
    jmp 1f
    .set vector, vector + 1
  .endr

  # After `mov %ss`, a group's single step ends only inside the kernel. There it is harmless.
ae_on_debug:
  testb $3, 8(%rsp)
  jnz ae_vectors + 16
ae_ignore:
  iretq

  .section .text.hot, "ax"
ae_on_kernel_call:
  mov %rsp, ae_group_stack(%rip)
  test %rdi, %rdi
  jz 4f
  lea ae_trap_stack + 2224(%rip), %rsp
  push $0x1b; push ae_group_stack(%rip); push %r11; push $0x23; push %rcx
  push $0; push $256
1:
  push %rax; push %rbx; push %rcx; push %rdx; push %rsi; push %rdi; push %rbp
  push %r8; push %r9; push %r10; push %r11; push %r12; push %r13; push %r14; push %r15
  testb $3, 144(%rsp)
  jnz 5f
  cmpq $32, 120(%rsp)
  jae 2f
  call ae_on_kernel_fault
5:
  mov ae_saved_fpu(%rip), %rax
  fxsave64 (%rax)
2:
  mov ae_kernel_stack(%rip), %rsp
  push $2
  popf  # The group may have set the direction, alignment or nested-task flag.
  ldmxcsr ae_sse_control(%rip)
  lea ae_trap_stack + 2048(%rip), %rax
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx
  ret
4:
  # A group that yields never goes on from there, so only its arguments are kept.
  mov %rdi, ae_trap_stack + 2048 + 72(%rip)
  mov %rsi, ae_trap_stack + 2048 + 80(%rip)
  mov %rdx, ae_trap_stack + 2048 + 88(%rip)
  movq $256, ae_trap_stack + 2048 + 120(%rip)
  jmp 2b
  .popsection
)");

[[gnu::naked]] trap& begin_group(std::uintptr_t /*entry*/, std::uintptr_t /*stack_top*/,
                                 fpu_state& /*saved*/, std::uint64_t /*memory*/,
                                 clock_rate /*rate*/) {
  asm(R"(
    leave_kernel
    mov %rdx, ae_saved_fpu(%rip)
    xor %eax, %eax
    # An emulator does this several times sooner than FXRSTOR. The MMX registers are x87's.
    fninit
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
      movq %rax, %mm\number
    .endr
    emms
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
      movq %rax, %xmm\number
    .endr
    ldmxcsr ae_sse_control(%rip)
    lea -8(%rsi), %rsp
    xchg %rdi, %rcx; mov %r8, %rsi; mov %r9, %rdx
    xor %ebx, %ebx; xor %ebp, %ebp; xor %r8d, %r8d; xor %r9d, %r9d
    xor %r10d, %r10d; xor %r12d, %r12d; xor %r13d, %r13d; xor %r14d, %r14d; xor %r15d, %r15d
    mov $0x202, %r11d
    sysretq
  )");
}

[[gnu::naked]] trap& resume_group(const trap& /*from*/, fpu_state& /*saved*/) {
  asm(R"(
    leave_kernel
    mov %rsi, ae_saved_fpu(%rip)
    fxrstor64 (%rsi)
    mov %rdi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %r11; pop %r10; pop %r9; pop %r8
    pop %rbp; pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %rbx; pop %rax
    add $16, %rsp
    iretq
  )");
}

[[gnu::naked]] trap& wait_for_interrupt() {
  asm(R"(
    leave_kernel
    sti
  1:
    hlt
    jmp 1b
  )");
}

namespace {

constexpr std::uint16_t kernel_code = 0x08;
constexpr std::uint16_t kernel_data = 0x10;
constexpr std::uint16_t task_segment = 0x28;

struct [[gnu::packed]] task_state {
  std::array<std::uint32_t, 9> unused;
  std::uint64_t trap_stack;
  std::uint64_t ignoring_stack;  // For an NMI, which may come in the middle of another trap.
  std::array<std::uint8_t, 50> more_stacks;
  std::uint16_t port_rights;  // Past its end, so a group has none.
};

struct gate {
  std::uint16_t low, selector;
  std::uint8_t stack, type;
  std::uint16_t middle;
  std::uint64_t high;
};

struct [[gnu::packed]] table_pointer {
  std::uint16_t limit;
  const void* start;
};

task_state task;
alignas(16) std::array<std::uint8_t, 64> ignoring_stack;
std::array<gate, vectors::count> gates;
// None, the kernel's code and data, a group's data and code, and the task in two words.
std::array<std::uint64_t, 7> segments = {0, 0x0020'9b00'0000'0000, 0x0000'9300'0000'0000,
                                         0x0000'f300'0000'0000, 0x0020'fb00'0000'0000};

gate gate_to(std::uintptr_t handler, std::uint8_t stack) {
  constexpr std::uint8_t kernel_only_interrupt = 0x8e;
  return {static_cast<std::uint16_t>(handler),        kernel_code,   stack, kernel_only_interrupt,
          static_cast<std::uint16_t>(handler >> 16U), handler >> 32U};
}

void load_segments() {
  task.trap_stack = address_of(&ae_trap_stack + 1);
  task.ignoring_stack = address_of(&ignoring_stack + 1);
  task.port_rights = sizeof task;
  const std::uint64_t base = address_of(&task);
  segments[task_segment / 8] = (sizeof task - 1) | ((base & 0xff'ffffU) << 16U) |
                               (std::uint64_t{0x89} << 40U) | ((base >> 24U) << 56U);
  const table_pointer pointer{sizeof segments - 1, &segments};
  asm volatile("lgdt %0\n ltr %1" : : "m"(pointer), "r"(task_segment) : "memory");
}

void load_gates() {
  constexpr std::size_t debug = 1;
  constexpr std::size_t non_maskable = 2;
  for (std::size_t vector = 0; vector < gates.size(); ++vector) {
    gates[vector] = gate_to(address_of(ae_vectors) + (vector * 16), 1);
  }
  gates[debug] = gate_to(address_of(ae_on_debug), 1);
  gates[non_maskable] = gate_to(address_of(ae_ignore), 2);
  const table_pointer pointer{sizeof gates - 1, &gates};
  asm volatile("lidt %0" : : "m"(pointer) : "memory");
}

}  // namespace

void start_traps() {
  load_segments();
  load_gates();
  // STAR, LSTAR and FMASK. SYSRET takes a group's segments from the two after `kernel_data`.
  write_msr(0xc000'0081, ((std::uint64_t{kernel_data | 3U} << 16U) | kernel_code) << 32U);
  write_msr(0xc000'0082, address_of(ae_on_kernel_call));
  write_msr(0xc000'0084, 0x4'4700);  // Clears the AC, NT, DF, IF and TF flags.
}

}  // namespace ae::vm
