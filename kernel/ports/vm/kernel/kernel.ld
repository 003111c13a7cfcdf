/* Lays out the kernel. The link defines ae_kernel_start. Each part starts a page, as each has its
   own rights. */

ENTRY(ae_boot)

PHDRS {
  image PT_LOAD;
  bss PT_LOAD;
}

SECTIONS {
  .text ae_kernel_start : {
    KEEP(*(.head))
    /* What a call between groups runs, on few pages: each costs a TLB miss after every turn. */
    *(.text.hot .text.ae_main .text.*run_node* .text.memcpy .text.*begin_group* .text.*vm_port5begin*)
    *(.text.*allocator8allocateE* .text.*allocator7release* .text.*node5route* .text.*node7deliver*)
    *(.text.*node4poll* .text.*group_host5begin* .text.*group_host6finish* .text.*payload_of*)
    *(.text.*default_delete*8delivery* .text.*report_call*)
    *(.text .text.*)
  } :image

  .rodata ALIGN(4096) : {
    ae_constants_start = .;
    *(.rodata .rodata.* .data.rel.ro .data.rel.ro.* .got .got.plt)
    . = ALIGN(8);
    ae_constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
    KEEP(*(.init_array .ctors))
    ae_constructors_end = .;
  } :image

  .data ALIGN(4096) : {
    ae_data_start = .;
    *(.data .data.*)
  } :image

  .bss ALIGN(64) (NOLOAD) : {
    ae_bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(4096);
    ae_stack_guard = .;
    . += 4096 + 65536;
    ae_stack_top = .;
    /* The image builder puts the groups and the table here. */
    ae_payload = .;
  } :bss

  /DISCARD/ : { *(.eh_frame* .fini_array* .dtors*) }
}
