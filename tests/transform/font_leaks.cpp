// Tells LeakSanitizer to pass over Fontconfig's memory. Fontconfig keeps offsets in place of pointers, so its
// caches look lost.

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer looks for these names.
extern "C" const char* __lsan_default_suppressions() { return "leak:libfontconfig\n"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
// NOLINTEND(bugprone-reserved-identifier)
