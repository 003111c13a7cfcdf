// From a loader to C++. PVH and Multiboot 2 both arrive in 32-bit mode with paging off, and with
// their information's address in ebx.

asm(R"(
  .pushsection .head, "ax"
  .balign 8
  .long 0xe85250d6, 0, 24, 0x17adaf12  # Multiboot 2: magic, i386, length and checksum,
  .long 0, 8                           # and the tag that ends it.

  .code32
  .global ae_boot
ae_boot:
  cli
  cld
  mov %eax, %esi
  mov %ebx, %ebp
  mov $0x80000001, %eax
  cpuid
  not %edx
  test $0x20100000, %edx  # Long mode and no-execute.
  jnz refuse_cpu

  xor %eax, %eax
  mov $ae_bss_start, %edi
  mov $ae_stack_guard, %ecx
  sub %edi, %ecx
  shr $2, %ecx
  rep stosl

  # The first 4 GiB at their own addresses, in pages of 2 MiB. Their rights are narrowed later.
  movl $(ae_kernel_tables + 4096 + 3), ae_kernel_tables
  mov $(ae_kernel_tables + 8192 + 3), %eax
1:
  mov %eax, ae_kernel_tables + 4096(, %ecx, 8)
  add $4096, %eax
  inc %ecx
  cmp $4, %ecx
  jb 1b
  xor %ecx, %ecx
  mov $0x83, %eax
2:
  mov %eax, ae_kernel_tables + 8192(, %ecx, 8)
  add $0x200000, %eax
  inc %ecx
  cmp $2048, %ecx
  jb 2b

  mov $ae_kernel_tables, %eax
  mov %eax, %cr3
  mov $0x620, %eax       # CR4: PAE, OSFXSR and OSXMMEXCPT.
  mov %eax, %cr4
  mov $0xc0000080, %ecx
  rdmsr
  or $0x901, %eax        # EFER: SYSCALL, long mode and no-execute.
  wrmsr
  mov $0x80010033, %eax  # CR0: paging, write protection, a native FPU and protected mode.
  mov %eax, %cr0
  lgdt 4f
  ljmp $8, $5f

refuse_cpu:
  mov $7f, %esi
6:
  mov $0x3fd, %dx  # The serial port's status, and whether it has room.
  in %dx, %al
  test $0x20, %al
  jz 6b
  mov $0x3f8, %dx
  outsb
  cmpb $0, (%esi)
  jne 6b
8:
  hlt
  jmp 8b
7:
  .asciz "\r\nThe node's kernel has stopped: the CPU lacks long mode or no-execute pages.\r\n"

  .balign 8
3:
  .quad 0, 0x00209b0000000000
4:
  .word 15
  .long 3b

  .code64
5:
  xor %eax, %eax
  mov %eax, %ds
  mov %eax, %es
  mov %eax, %fs
  mov %eax, %gs
  mov %eax, %ss
  lea ae_stack_top(%rip), %rsp
  mov %ebp, %edi
  xor %ebp, %ebp
  call ae_main
  .popsection
)");
