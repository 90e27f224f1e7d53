#pragma once

/// The entry that the function `type name()` of another file makes, so that a table needs one line for it and no
/// include. Use it outside any anonymous namespace, where the function would be sought.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define NORMBAKE_ENTRY(type, name) \
  [] {                             \
    extern type name();            \
    return name();                 \
  }()
// NOLINTEND(bugprone-macro-parentheses)
