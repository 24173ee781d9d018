//! The severities of issues, and the words that they print as.

use flyrail::diagnostic::{Code, Severity};

#[test]
fn advice_a_note_and_a_state_of_playback_differ_but_all_print_as_info() {
    for (code, severity) in
        [(Code::Lurch, Severity::Advice), (Code::AssumedEncoding, Severity::Note), (Code::RailLooped, Severity::Info)]
    {
        assert_eq!(code.severity(), severity);
        assert_eq!(severity.to_string(), "info");
        assert!(!severity.is_fault(), "{code}");
    }
}
