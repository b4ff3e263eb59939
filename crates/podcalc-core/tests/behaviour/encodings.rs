//! Files that were not saved as UTF-8.

use podcalc_core::{Report, analyze, decode};

use crate::{containers, pod};

fn report_of_file(bytes: &[u8]) -> Report {
    analyze(&decode(bytes), &Default::default())
}

fn messages(report: &Report) -> Vec<&str> {
    report.diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn utf16_with_a_byte_order_mark_reads_as_utf8_does() {
    let text = pod("web", &containers("limits: {cpu: 1}"));
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(report_of_file(&utf16(&format!("\u{feff}{text}"), to_bytes)), crate::report(&text));
    }
}

#[test]
fn utf16_without_a_byte_order_mark_gets_one_error_that_names_the_cause() {
    let manifests = pod("a", &containers("limits: {cpu: 1}")) + &pod("b", &containers("limits: {cpu: 1}"));
    let described = include_str!("../../../../tests/fixtures/describe-pod.txt");
    for text in [&manifests, &manifests.replace('\n', "\r\n"), described, "{\"kind\": \"Pod\"}"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let report = report_of_file(&utf16(text, to_bytes));
            assert_eq!(
                messages(&report),
                ["Your YAML is UTF-16 that was read as UTF-8, so every second character is a zero byte."],
                "{text}"
            );
            assert!(report.has_errors());
            assert!(report.diagnostics[0].hint.as_ref().unwrap().contains("byte order mark"));
        }
    }
}

#[test]
fn a_byte_that_is_not_utf8_is_an_error_where_it_may_have_been_structure() {
    // In Windows-1252 these are no-break spaces and curly quotes.
    for bytes in [&b"limits:\n\xA0\xA0cpu: 1\n"[..], b"limits:\n  cpu: \x931\x94\n"] {
        let report = report_of_file(bytes);
        assert_eq!(messages(&report), ["A character here was not saved as UTF-8, and was read as `\u{fffd}`."]);
        assert_eq!((report.diagnostics[0].location.line, report.workloads.len()), (2, 0));
    }
}

#[test]
fn a_byte_that_is_not_utf8_leaves_the_answer_if_it_is_in_a_comment_or_inside_a_value() {
    let manifest = pod("web", &containers("limits: {cpu: 1}"));
    let in_comment = report_of_file(&[manifest.as_bytes(), b"# caf\xE9\n"].concat());
    assert_eq!(in_comment, crate::report(&manifest));

    let in_value = report_of_file(&[manifest.as_bytes(), b"status: {message: \"note: \xE9\"}\n"].concat());
    assert_eq!(messages(&in_value), ["A character in this value was not saved as UTF-8, and was read as `\u{fffd}`."]);
    assert_eq!(in_value.workloads[0].limits.get("cpu"), Some("1"));
}
