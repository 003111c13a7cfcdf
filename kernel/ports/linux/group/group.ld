/* Lays out one group. The link defines ae_base and ae_stack_size. */

ENTRY(ae_start)

PHDRS {
  image PT_LOAD;
  stack PT_LOAD;
  data PT_LOAD;
  bss PT_LOAD;
}

SECTIONS {
  .text ae_base : {
    ae_image_start = .;
    KEEP(*(.head))
    *(.text .text.*)
  } :image

  .rodata : { *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*) } :image
  .got : { *(.got .got.plt) } :image
  .constructors : ALIGN(8) {
    ae_constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
    KEEP(*(.init_array .ctors))
    ae_constructors_end = .;
    . = ALIGN(64);
    ae_data_image = .;
  } :image

  /* Nothing is mapped below the stack, so an overflow faults. The gap starts after the data's image. */
  .stack ALIGN(. + SIZEOF(.data) + 0x200000, 0x100000) (NOLOAD) : AT(ADDR(.stack)) {
    ae_ram_start = .;
    . += ae_stack_size;
    . = ALIGN(64);
    ae_stack_top = .;
  } :stack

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
