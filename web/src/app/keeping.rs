//! Where the text comes from, and where edits to it are kept.

use super::{Action, App};
use crate::draft::Draft;
use crate::examples::EXAMPLES;
use crate::host::{Host, to_json};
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
    pub fn of(setup: &Setup, host: &Host) -> Self {
        let draft = || Draft::parse(&host.stored_draft()?);
        let name = setup.lesson.as_deref();
        let lesson = name.and_then(Lesson::named);
        let home = match () {
            () if setup.embedded => Home::Embedded,
            () if setup.link.is_some() || lesson.is_some() => Home::Link { has_draft: draft().is_some() },
            () => Home::Draft,
        };
        let (link, problem) = match (&setup.link, lesson) {
            (Some(json), _) => Link::parse(json),
            (None, Some(lesson)) => (lesson.link(), None),
            _ if setup.embedded => (Link::default(), None),
            _ => {
                let draft = draft().unwrap_or_else(|| Draft::new(EXAMPLES[0].text.into(), Default::default()));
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
    pub(super) fn start_keeping(&self) {
        if self.home != Home::Embedded {
            self.page.host.start_keeping(self.home == Home::Draft, &self.on_kept);
        }
    }

    /// What is stored beside the text, which the host adds.
    pub(super) fn form(&self, home: Home) -> String {
        let (text, options) = (String::new(), self.page.options.clone());
        match home {
            Home::Draft => to_json(&Draft::new(text, options)),
            _ => to_json(&Link { text, options, open: self.open_view() }),
        }
    }

    pub(super) fn leave_link(&self, replace_draft: bool) {
        if replace_draft && !self.page.host.store_draft(&self.form(Home::Draft)) {
            self.page.act.emit(Action::Tell("This browser will not store the draft.".into()));
        } else {
            self.page.host.leave_link();
        }
    }
}
