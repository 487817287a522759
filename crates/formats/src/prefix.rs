//! Words at the start of a line, in either case.

/// What follows `prefix`, in either case, at the start of `text`.
pub(super) fn after<'a>(prefix: &str, text: &'a str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// What follows `key =` at the start of `text`.
pub(super) fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    after(key, text)?.trim_start().strip_prefix('=').map(str::trim_start)
}
