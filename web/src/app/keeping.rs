//! Where the text comes from, and where edits to it are kept.

use super::{Action, App};
use crate::draft::Draft;
use crate::examples::EXAMPLES;
use crate::host::to_json;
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
    pub problem: Option<String>,
}

impl Opening {
    pub fn of(setup: &Setup) -> Self {
        let home = match setup.link {
            _ if setup.embedded => Home::Embedded,
            Some(_) => Home::Link { has_draft: Draft::load().is_some() },
            None => Home::Draft,
        };
        let (link, problem) = match &setup.link {
            Some(json) => Link::parse(json),
            None if setup.embedded => (Link::default(), None),
            None => {
                let draft = Draft::load().unwrap_or_else(|| Draft::new(EXAMPLES[0].text.into(), Default::default()));
                (Link { text: draft.text, options: draft.options, ..Link::default() }, None)
            }
        };
        Self { home, link, problem: setup.problem.clone().or(problem) }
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
