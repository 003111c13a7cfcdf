const words = (text: string) => new Set(text.trim().split(/\s+/));

const keywords = words(`
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
  char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
  constinit continue contract_assert decltype default delete do double dynamic_cast else enum
  explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires return short signed sizeof static static_assert static_cast struct switch template this
  thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
  volatile wchar_t while xor xor_eq`);

/** Of the C library and the compiler, on any of our platforms. */
const macros = words(`
  alloca assert errno i386 linux math_errhandling offsetof setjmp stderr stdin stdout strdupa
  strndupa unix va_arg va_copy va_end va_start
  BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC DECIMAL_DIG EOF HUGE_VAL HUGE_VALF HUGE_VALL
  INFINITY LITTLE_ENDIAN MAXFLOAT NAN NDEBUG NULL PDP_ENDIAN TIME_UTC WEOF
  E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY ECANCELED
  ECHILD ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EEXIST EFAULT EFBIG
  EHOSTUNREACH EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE
  ENAMETOOLONG ENETDOWN ENETRESET ENETUNREACH ENFILE ENOBUFS ENODATA ENODEV ENOENT ENOEXEC ENOLCK
  ENOLINK ENOMEM ENOMSG ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTCONN ENOTDIR ENOTEMPTY
  ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM EPIPE EPROTO
  EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ETIME ETIMEDOUT ETXTBSY EWOULDBLOCK EXDEV`);

const macroFamilies = [
  /^(AE|FLT|L?DBL|FP|LC|ATOMIC)_[A-Z0-9_]+$/,
  /^(U?INT\w*|[SUW]?CHAR|U?SHRT|U?L?LONG|S?SIZE|PTRDIFF|WINT|RAND|PATH|NAME)_(MIN|MAX|WIDTH|C)$/,
  /^M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)$/,
  /^(SEEK_(SET|CUR|END)|EXIT_(SUCCESS|FAILURE))$/,
];

/** Functions and types of the C library that a namespace might well be named after. */
export const globalNames = words(`
  abort abs access alarm clock cos div exit exp floor free gamma index link log main pause pipe pow
  puts raise rand random read remainder remove rename rewind round select signal sin sleep sqrt stat
  sync system tan time timespec timeval timezone tm wait write FILE`);

/**
 * Adds `_` to a keyword, a macro or one of `taken`. A name that is one of those followed by
 * underscores gets another too, so two names never become one.
 */
export function escapeName(identifier: string, ...taken: ReadonlySet<string>[]): string {
  const stem = identifier.replace(/(?<!_)_+$/, "");
  const isTaken =
    [keywords, macros, ...taken].some((names) => names.has(stem)) ||
    macroFamilies.some((family) => family.test(stem));
  return isTaken ? `${identifier}_` : identifier;
}

/** A lidl name as C++ spells it: `class` becomes `class_`. */
export function cppName(identifier: string): string {
  return escapeName(identifier);
}
