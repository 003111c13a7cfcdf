import { words } from "../names.ts";

const keywords = words(`
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
  char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
  constinit continue contract_assert decltype default delete do double dynamic_cast else enum
  explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires return short signed sizeof static static_assert static_cast struct switch template this
  thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
  volatile wchar_t while xor xor_eq`);

/** Of the C library and the compiler. A test holds these against the real headers. */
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
  EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ETIME ETIMEDOUT ETXTBSY EWOULDBLOCK EXDEV
  EADV EBADE EBADFD EBADR EBADRQC EBADSLT EBFONT ECHRNG ECOMM EDEADLOCK EDOTDOT EDQUOT EHOSTDOWN
  EHWPOISON EISNAM EKEYEXPIRED EKEYREJECTED EKEYREVOKED EL2HLT EL2NSYNC EL3HLT EL3RST ELIBACC
  ELIBBAD ELIBEXEC ELIBMAX ELIBSCN ELNRNG EMEDIUMTYPE EMULTIHOP ENAVAIL ENOANO ENOCSI ENOKEY
  ENOMEDIUM ENONET ENOPKG ENOTBLK ENOTNAM ENOTUNIQ EPFNOSUPPORT EREMCHG EREMOTE EREMOTEIO ERESTART
  ERFKILL ESHUTDOWN ESOCKTNOSUPPORT ESRMNT ESTALE ESTRPIPE ETOOMANYREFS EUCLEAN EUNATCH EUSERS EXFULL
  FILESIZEBITS HUGE LONG_BIT L_ctermid L_cuserid L_tmpnam NZERO PAGE_SIZE PIPE_BUF P_tmpdir
  TIMER_ABSTIME WCOREDUMP WEXITSTATUS WIFCONTINUED WIFEXITED WIFSIGNALED WIFSTOPPED WNOHANG WORD_BIT
  WSTOPSIG WTERMSIG WUNTRACED`);

/** What generated classes have beside procedures and config fields. */
const generatedMembers = words("ae_call ae_read ae_relay ae_target");

const macroFamilies = [
  /^(AE|FLT|L?DBL|FP|LC|ATOMIC|BC|CLOCK|MATH|MB|NL|PTHREAD|SEM|SIG)_[A-Z0-9_]+$/,
  /^(U?INT\w*|[SUW]?CHAR|U?SHRT|U?L?LONG|S?SIZE|PTRDIFF|WINT|RAND|PATH|NAME)_(MIN|MAX|WIDTH|C)$/,
  /^(ARG|COLL_WEIGHTS|DELAYTIMER|EXPR_NEST|FILENAME|FOPEN|IOV|LINE|MQ_PRIO|NGROUPS|RE_DUP)_MAX$/,
  /^(SYMLOOP|TMP|TZNAME|(CHARCLASS|HOST|LOGIN|TTY)_NAME)_MAX$/,
  /^M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)$/,
  /^(SEEK_(SET|CUR|END)|EXIT_(SUCCESS|FAILURE))$/,
];

/** Our own namespace, and what a namespace might well share a name with in the C library. */
export const globalNames = words(`
  ae abort abs access alarm clock cos div exit exp floor free gamma index link log main pause pipe pow
  puts raise rand random read remainder remove rename rewind round select signal sin sleep sqrt stat
  sync system tan time timespec timeval timezone tm wait write FILE
  acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cosh erf erfc exp2 expm1 fabs fdim fma
  fmax fmin fmod frexp hypot ldexp lgamma log10 log1p log2 logb modf nan rint sinh tanh tgamma trunc`);

/**
 * Adds `_` to a keyword, a macro or one of `taken`. A name that is one of those followed by
 * underscores gets another too, so two names never become one.
 */
export function escapeName(identifier: string, ...taken: ReadonlySet<string>[]): string {
  const stem = identifier.replace(/(?<!_)_+$/, "");
  const isTaken =
    [keywords, macros, generatedMembers, ...taken].some((names) => names.has(stem)) ||
    macroFamilies.some((family) => family.test(stem));
  return isTaken ? `${identifier}_` : identifier;
}

/** A lidl name as C++ spells it: `class` becomes `class_`. */
export function cppName(identifier: string): string {
  return escapeName(identifier);
}
