//! Where the text comes from, and where edits to it are kept.

use super::{Action, App};
use crate::draft::Draft;
use crate::examples::EXAMPLES;
use crate::host::to_json;
use crate::lessons::{Lesson, Shelved};
use crate::link::Link;
use crate::setup::Setup;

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
}

impl Opening {
    pub fn of(setup: &Setup) -> Self {
        let name = setup.lesson.as_deref();
        let lesson = name.and_then(Lesson::named);
        let home = match () {
            () if setup.embedded => Home::Embedded,
            () if setup.link.is_some() || lesson.is_some() => Home::Link { has_draft: Draft::load().is_some() },
            () => Home::Draft,
        };
        let (link, problem) = match (&setup.link, lesson) {
            (Some(json), _) => Link::parse(json),
            (None, Some(lesson)) => (lesson.link(), None),
            _ if setup.embedded => (Link::default(), None),
            _ => {
                let draft = Draft::load().unwrap_or_else(|| Draft::new(EXAMPLES[0].text.into(), Default::default()));
                (Link { text: draft.text, options: draft.options, ..Link::default() }, None)
            }
        };
        let listed = name.filter(|_| lesson.is_none()).map(Shelved::named);
        let unknown = listed
            .filter(Option::is_none)
            .map(|_| "There is no lesson of that name. Here are those that there are.".into());
        let shelved = listed.map(|shelved| shelved.unwrap_or(Shelved::Lessons));
        Self { home, link, lesson, shelved, problem: setup.problem.clone().or(problem).or(unknown) }
    }
}

impl App {
    /// Only after a change, so that leaving an idle tab cannot overwrite a newer draft.
    pub(super) fn save(&mut self) -> bool {
        if self.pending_save.take().is_none() {
            return false;
        }
        let is_unsaved = !self.save_to(self.home);
        std::mem::replace(&mut self.is_unsaved, is_unsaved) != is_unsaved
    }

    pub(super) fn leave_link(&mut self, replace_draft: bool) {
        self.save();
        if replace_draft && !self.save_to(Home::Draft) {
            self.page.act.emit(Action::Tell("This browser will not store the draft.".into()));
        } else {
            self.page.host.leave_link();
        }
    }

    /// Whether all that should be kept was.
    fn save_to(&self, home: Home) -> bool {
        let Some(editor) = self.editor.as_ref().filter(|_| home != Home::Embedded) else { return true };
        let (text, options) = (editor.text(), self.page.options.clone());
        if home != Home::Draft {
            self.page.host.keep_edits(&to_json(&Link { text, options, open: self.open_view() }))
        } else if text.trim().is_empty() {
            Draft::clear();
            true
        } else {
            Draft::new(text, options).save()
        }
    }
}
