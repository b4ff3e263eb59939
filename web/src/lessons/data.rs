//! What a lesson or a myth holds. `docs/lessons.md` describes the files.

use std::sync::LazyLock;

use podcalc_core::Options;
use podcalc_view::{Markup, code};
use serde::Deserialize;

use crate::link::{Link, OpenView};

#[derive(Deserialize)]
pub struct Catalog {
    pub lessons: Vec<Lesson>,
    pub myths: Vec<Lesson>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// Its link holds this, so it never changes.
    pub name: String,
    pub title: String,
    pub question: String,
    /// Each is a value of the report, and how to say it.
    pub choices: Vec<(String, String)>,
    /// A figure that equals the right choice.
    pub answer: String,
    pub explanation: String,
    pub change: Option<Change>,
    /// Empty for a myth that podcalc cannot disprove.
    pub manifest: String,
    pub options: Options,
    pub open: OpenView,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub task: String,
    pub from: String,
    pub to: String,
    pub outcome: String,
}

const JSON: &str = include_str!(concat!(env!("OUT_DIR"), "/lessons.json"));

pub static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| serde_json::from_str(JSON).unwrap_or(Catalog { lessons: Vec::new(), myths: Vec::new() }));

impl Lesson {
    pub fn named(name: &str) -> Option<&'static Self> {
        CATALOG.lessons.iter().chain(&CATALOG.myths).find(|lesson| lesson.name == name && !lesson.manifest.is_empty())
    }

    pub fn address(&self) -> String {
        format!("#lesson={}", self.name)
    }

    pub fn link(&self) -> Link {
        Link { text: self.manifest.clone(), options: self.options.clone(), open: self.open.clone(), ..Link::default() }
    }

    pub fn is_myth(&self) -> bool {
        self.question.is_empty()
    }

    pub fn changed_manifest(&self) -> Option<String> {
        self.change.as_ref().map(|change| self.manifest.replacen(&change.from, &change.to, 1))
    }

    pub fn changed_line(&self) -> Option<u32> {
        let (before, _) = self.manifest.split_once(&self.change.as_ref()?.from)?;
        Some(before.matches('\n').count() as u32 + 1)
    }
}

/// Reads a lesson's text, in which its author puts code between backticks.
pub fn markup_of(text: &str) -> Markup {
    let mut markup = Markup::default();
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 0 {
            markup.push(part);
        } else {
            markup.push(code(part));
        }
    }
    markup
}

/// Puts what `figure` gives in place of each `{/pointer = claim}`.
pub fn fill(text: &str, figure: &mut dyn FnMut(&str, &str) -> String) -> String {
    let mut pieces = text.split("{/");
    let mut filled = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (inner, rest) = piece.split_once('}').unwrap_or((piece, ""));
        let (pointer, claim) = inner.split_once(" = ").unwrap_or((inner, ""));
        filled = filled + &figure(&format!("/{pointer}"), claim) + rest;
    }
    filled
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;
    use crate::tab::Tab;

    /// The text with its figures, after noting each claim that the engine does not bear out.
    fn check(lesson: &Lesson, manifest: &str, text: &str, faults: &mut Vec<String>) -> String {
        let report = podcalc_core::analyze(manifest, &lesson.options);
        faults.extend(report.diagnostics.iter().map(|each| format!("{}: {}", lesson.name, each.message)));
        let report = serde_json::to_value(report).unwrap();
        assert!(text.contains("{/"), "{}: no figure in {text:?}", lesson.name);
        fill(text, &mut |pointer, claim| {
            // Numbers as JavaScript prints them, since that fills them in.
            let say = |value: &Value| value.as_f64().map(|it| it.to_string()).or(value.as_str().map(String::from));
            let figure = report.pointer(pointer).and_then(say);
            if figure.as_deref() != Some(claim) {
                faults.push(format!("{}: {pointer} is {figure:?}, not {claim:?}", lesson.name));
            }
            figure.unwrap_or_default()
        })
    }

    #[test]
    fn the_engine_bears_out_every_claim() {
        let catalog: Catalog = serde_json::from_str(JSON).unwrap();
        let (mut names, mut faults) = (BTreeSet::new(), Vec::new());
        for lesson in catalog.lessons.iter().chain(&catalog.myths).filter(|lesson| !lesson.manifest.is_empty()) {
            let name = &lesson.name;
            assert!(
                names.insert(name) && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'),
                "{name:?}"
            );
            assert!(Tab::named(&lesson.open.view).is_some(), "{name}: no such view");
            check(lesson, &lesson.manifest, &lesson.explanation, &mut faults);
        }
        for lesson in &catalog.lessons {
            let answer = check(lesson, &lesson.manifest, &lesson.answer, &mut faults);
            let right = lesson.choices.iter().filter(|(value, _)| *value == answer).count();
            faults.extend((right != 1).then(|| format!("{}: {right} choices are {answer:?}", lesson.name)));
            let change = lesson.change.as_ref().unwrap();
            assert_eq!(lesson.manifest.matches(&change.from).count(), 1, "{}: `from` must stand once", lesson.name);
            check(lesson, &lesson.changed_manifest().unwrap(), &change.outcome, &mut faults);
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        assert!(catalog.lessons.len() >= 12 && catalog.myths.len() >= 30);
    }
}
