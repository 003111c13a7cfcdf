/** The files of a board's image: each extension, with what follows the image's own address. */
export const imageFormats = Object.entries({ hex: ".hex", bin: ".bin", elf: "" });
