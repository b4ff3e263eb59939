//! Where the text comes from, and where edits to it are kept.

use super::App;
use crate::draft;
use crate::examples::{EXAMPLES, is_disposable};
use crate::host::{Editor, to_json};
use crate::lessons::{Lesson, Shelved};
use crate::link::Link;
use crate::setup::Setup;
use crate::store::{Cleared, Store};

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Draft,
    /// Edits stay with the tab's history entry, so they outlast a reload and never touch the draft.
    Link {
        has_draft: bool,
    },
    /// Storage belongs to the host, and is neither read nor written.
    Embedded,
}

pub struct Opening {
    pub home: Home,
    pub link: Link,
    pub lesson: Option<&'static Lesson>,
    pub shelved: Option<Shelved>,
    pub problem: Option<String>,
    /// Present if the last thing that happened to this tab's text was Clear.
    pub cleared: Option<Cleared>,
}

impl Opening {
    pub fn of(setup: &Setup, store: &Store) -> Self {
        let draft = store.draft().and_then(|stored| draft::parse(&stored));
        let has_draft = draft.as_ref().is_some_and(|draft| !is_disposable(&draft.text));
        let name = setup.lesson.as_deref();
        let lesson = name.and_then(Lesson::named);
        let home = match () {
            () if setup.embedded => Home::Embedded,
            () if setup.link.is_some() || lesson.is_some() => Home::Link { has_draft },
            () => Home::Draft,
        };
        let is_blank = draft.as_ref().is_some_and(|draft| draft.text.trim().is_empty());
        let cleared = if home == Home::Draft && is_blank { store.last_cleared() } else { None };
        let (link, problem) = match (&setup.link, lesson) {
            (Some(json), _) => Link::parse(json),
            (None, Some(lesson)) => (lesson.link(), None),
            _ if setup.embedded => (Link::default(), None),
            _ => (or_first_example(draft), None),
        };
        let listed = name.filter(|_| lesson.is_none()).map(Shelved::named);
        let unknown = listed
            .filter(Option::is_none)
            .map(|_| "There is no lesson of that name. Here are those that there are.".into());
        let shelved = listed.map(|shelved| shelved.unwrap_or(Shelved::Lessons));
        Self { home, link, lesson, shelved, problem: setup.problem.clone().or(problem).or(unknown), cleared }
    }
}

/// A blank draft gives way to the example too, but keeps its baseline.
fn or_first_example(draft: Option<Link>) -> Link {
    let draft = draft.unwrap_or_default();
    if !draft.text.trim().is_empty() {
        return draft;
    }
    let mut example = Link { text: EXAMPLES[0].text.into(), ..Link::default() };
    example.open.baseline = draft.open.baseline;
    example
}

impl App {
    pub(super) fn start_keeping(&self, editor: &Editor) {
        let mut built_in_texts: Vec<String> = EXAMPLES.iter().map(|example| example.text.into()).collect();
        // Otherwise a run through the lessons would push the visitor's own texts off the list.
        if let Some(learning) = &self.learning {
            built_in_texts.push(learning.lesson.manifest.clone());
            built_in_texts.extend(learning.lesson.changed_manifest());
        }
        self.store.start(editor, &self.settings(), built_in_texts, self.home == Home::Draft, &self.on_saved);
    }

    /// What is kept beside the text, which the store adds.
    pub(super) fn settings(&self) -> String {
        to_json(&Link { text: String::new(), options: self.page.options.clone(), open: self.open_view() })
    }

    pub(super) fn leave_link(&self, replace_draft: bool) {
        if replace_draft {
            self.store.keep_as_draft();
        }
        self.page.host.leave_link();
    }
}
