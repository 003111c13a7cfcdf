#!/usr/bin/env bash
# Builds one target's freestanding runtime from the sources in the emscripten package:
# SYSROOT/include/c (musl), SYSROOT/include/c++ (libc++) and SYSROOT/lib/libruntime.a.
# Usage: build.sh PREFIX TARGET SYSROOT, with absolute paths.
set -euo pipefail
shopt -s extglob

prefix=$1 target=$2 sysroot=$3
here=$(cd "$(dirname "$0")" && pwd)
sources=$(echo "$prefix"/lib/emscripten-*/system/lib)
musl=$sources/libc/musl
work=$sysroot/work
mapfile -t target_flags < <(grep -hv '^#' "$here/$target.flags" "$here/common.flags")

install_headers() {
  local c=$sysroot/include/c
  cp -R "$sources/libcxx/include" "$sysroot/include/c++"
  cp "$here/headers/__config_site" "$sysroot/include/c++/"
  cp -R "$musl/include" "$c"
  cp -R "$musl/arch/generic/bits" "$c/"
  # These take their types from the compiler, so they suit Arm too. Only errno.h needs WASI.
  cp "$musl"/arch/emscripten/bits/!(errno).h "$c/bits/"
  # On wasm and x86-64 a pointer-sized integer is a long. A 64-bit one is a long long everywhere,
  # so that overloads, templates and formats mean the same on every target.
  sed -i 's/defined(__EMSCRIPTEN__)/!defined(__arm__)/' "$c/inttypes.h"
  sed -i 's/^#define _Int64 .*/#define _Int64 long long/' "$c/bits/alltypes.h"
  sed -i -E 's/(c ## U?L)$/\1L/' "$c/stdint.h"
  sed -i -E 's/^(#define (UINTPTR|SIZE)_MAX) +UINT64_MAX/\1 __\2_MAX__/
    s/^(#define (INTPTR|PTRDIFF)_MAX) +INT64_MAX/\1 __\2_MAX__/
    s/^(#define (INTPTR|PTRDIFF)_MIN) +INT64_MIN/\1 (-1-__\2_MAX__)/' "$c/bits/stdint.h"
  # A precompiled header records these times, and should outlive a reinstallation.
  find "$sysroot/include" -type f -exec touch -d 2025-01-01T00:00:00Z {} +

  cp -R "$musl/src/internal" "$work/"
  cp "$here/musl/locale_impl.h" "$musl"/arch/{emscripten/atomic_arch.h,generic/fp_arch.h} \
    "$work/internal/"
  : >"$work/internal/syscall.h"
}

# compile FLAG... -- FILE...
compile() {
  local flags=()
  while [[ $1 != -- ]]; do flags+=("$1") && shift; done
  shift
  printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" \
    "$prefix/bin/clang" "${target_flags[@]}" -Os -w -DNDEBUG "-ffile-prefix-map=$prefix=" \
    "${flags[@]}" -isystem "$sysroot/include/c" -c
}

compile_builtins() {
  # Left out: what needs an operating system, the x87's formats, and 16-bit floats.
  local hosted='apple_*|atomic*|clear_cache|crt*|emutls|enable_*|eprintf|gcc_*|os_*|trampoline_*'
  local files=("$sources"/compiler-rt/lib/builtins/!($hosted|*x[fc]*|*[bh]f*).c)
  if [[ $target == cortex-m4 ]]; then files+=("$here"/src/aeabi{.c,_divide.S}); fi
  compile -ffreestanding -DCOMPILER_RT_ARMHF_TARGET -- "${files[@]}"
}

compile_c_library() {
  local strings=("$musl"/src/string/*.c)
  if [[ $target == x86-64 ]]; then
    strings=("$musl"/src/string/!(memcpy|memset).c "$here/src/x86_64_memory.c")
  fi
  compile -std=c99 -ffreestanding -D_XOPEN_SOURCE=700 -include stdint.h \
    -I"$work/internal" -I"$musl/src/include" -- \
    "$musl"/src/math/!(*_small).c \
    "$musl"/src/{ctype,fenv}/*.c \
    "${strings[@]}" \
    "$musl"/src/stdlib/!(wcs*|?cvt).c \
    "$musl"/src/prng/rand{,_r}.c \
    "$musl"/src/errno/strerror.c \
    "$musl"/src/multibyte/{wctomb,wcrtomb}.c \
    "$musl"/src/stdio/{snprintf,vsnprintf,sprintf,vsprintf,vfprintf}.c \
    "$musl"/src/stdio/{fwrite,__towrite,__toread,__uflow}.c \
    "$work"/internal/{floatscan,intscan,shgetc}.c \
    "$here/src/single_thread.c"
}

compile_cxx_library() {
  local libcxx=$sources/libcxx/src
  compile -std=c++23 -D_LIBCPP_BUILDING_LIBRARY -I"$libcxx" -isystem "$sysroot/include/c++" -- \
    "$libcxx"/{algorithm,string,charconv,any,bind,functional,hash,memory}.cpp \
    "$libcxx"/{new_helpers,optional,stdexcept,variant,vector}.cpp \
    "$libcxx"/ryu/*.cpp \
    "$sources"/libcxxabi/src/stdlib_{exception,typeinfo}.cpp \
    "$here/src/terminate.cpp"
}

rm -rf "$sysroot"
mkdir -p "$sysroot/include" "$sysroot/lib" "$work"
cd "$work"
install_headers
compile_builtins
compile_c_library
compile_cxx_library
"$prefix/bin/llvm-ar" rcsD "$sysroot/lib/libruntime.a" ./*.o
rm -rf "$work"
