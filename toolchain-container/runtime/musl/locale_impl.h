// Replaces musl's internal header: there is one locale, in UTF-8, with no translations.
#pragma once

#include <locale.h>
#include <stdlib.h>

#define CURRENT_LOCALE ((locale_t)0)
#define CURRENT_UTF8 1
#define LCTRANS(message, category, locale) (message)
#define LCTRANS_CUR(message) (message)

#undef MB_CUR_MAX
#define MB_CUR_MAX 4
