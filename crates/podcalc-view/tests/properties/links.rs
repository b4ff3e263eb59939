//! A link gives the answers of the text that it was made from, and holds no other free text.

use fastrand::Rng;
use podcalc_core::Options;
use podcalc_view::share;
use serde_json::{Value, json};

use crate::{Case, conformance_cases, for_seeds, pick, styles};

const PASSWORD: &str = "hunter2";

#[test]
fn a_link_to_any_readable_conformance_input_gives_the_same_report() {
    for Case { name, input, options } in conformance_cases() {
        let shared = share::prepare(&input, &options, false);
        // The warning about text after `...` goes with that text.
        let is_excused = || input.contains("\n...") || podcalc_core::analyze(&input, &options).has_errors();
        assert!(!shared.changes_result || is_excused(), "{name}\n{input}\nbecame\n{}", shared.text);
    }
}

#[test]
fn a_password_in_any_unread_field_is_left_out_in_any_style_and_comments_stay() {
    for_seeds(300, |rng| {
        let container = json!({"name": "app", "image": "shop", "resources": {"limits": {"cpu": "500m"}}});
        let mut documents = [
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": [container]}}),
            json!({"apiVersion": "a.io/v1", "kind": "Db", "spec": {"template": {"spec": {"containers": [container]}}}}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": "b"}}),
        ];
        documents.iter_mut().for_each(|document| plant(rng, document));
        let text = styles::write(rng, &documents);
        let shared = share::prepare(&text, &Options::default(), false);
        assert!(text.contains(PASSWORD) && !shared.text.contains(PASSWORD), "{text}\nbecame\n{}", shared.text);
        assert!(!shared.changes_result, "{text}\nbecame\n{}", shared.text);
        let comments = |text: &str| text.matches(styles::COMMENT).count();
        assert_eq!(comments(&shared.text), comments(&text), "{text}\nbecame\n{}", shared.text);
    });
}

/// Adds a field with a password to every mapping, except those whose every key podcalc reads.
fn plant(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| plant(rng, item)),
        Value::Object(fields) => {
            for (_, field) in fields.iter_mut().filter(|(key, _)| *key != "resources") {
                plant(rng, field);
            }
            let shapes = [
                json!(PASSWORD),
                json!(["a", PASSWORD]),
                json!([{"name": PASSWORD, "value": PASSWORD}]),
                json!({PASSWORD: {"type": PASSWORD}}),
            ];
            fields.insert(pick(rng, &["args", "env", "config", "token"]).into(), pick(rng, &shapes));
        }
        _ => {}
    }
}
