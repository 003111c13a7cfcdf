/* Lays out one group. The link defines ae_code_start, ae_ram_start and ae_stack_size. */

ENTRY(ae_start)

PHDRS {
  code PT_LOAD;
  constants PT_LOAD;
  stack PT_LOAD;
  data PT_LOAD;
  bss PT_LOAD;
}

SECTIONS {
  .text ae_code_start : {
    /* What every turn runs, on few pages: each costs a TLB miss. */
    *(.text.mem* .text.free .text._Zdl* .text.*allocator8allocateE* .text.*allocator7release*)
    *(.text.*take_turn* .text.*runtime4turn* .text.*runtime3get* .text.*runtime4take*)
    *(.text.*channel7receive* .text.*channel5flush* .text.*channel4send* .text.*serve_next*)
    *(.text.*stop_overdue* .text.*runtime5reply* .text.*runtime6finish* .text.*runtime4send*)
    *(.text.*runtime10begin_call* .text.*enter_direct* .text.*scheduler7suspend*)
    *(.text.*runtime10take_reply* .text.*lend_message*)
    *(.text .text.*)
  } :code

  /* On pages of their own, which cannot be executed. */
  .rodata ALIGN(4096) : { *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*) } :constants
  .got : { *(.got .got.plt) } :constants
  .constructors : ALIGN(8) {
    ae_constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
    KEEP(*(.init_array .ctors))
    ae_constructors_end = .;
    . = ALIGN(64);
    ae_data_image = .;
  } :constants

  /* Nothing is mapped below the stack, so an overflow faults. */
  .stack ae_ram_start (NOLOAD) : AT(ae_ram_start) { . += ae_stack_size; } :stack

  .data : AT(ae_data_image) {
    ae_data_start = .;
    *(.data .data.*)
    ae_data_end = .;
  } :data

  .bss (NOLOAD) : AT(ADDR(.bss)) {
    *(.bss .bss.* COMMON)
    ae_bss_end = .;
  } :bss

  /* Nothing unwinds, and no program ends. */
  /DISCARD/ : { *(.eh_frame* .fini_array* .dtors*) }
}
