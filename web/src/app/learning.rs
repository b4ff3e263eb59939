//! The open lesson, and how far the visitor has got with it.

use yew::prelude::*;

use super::{Action, App, Toast, Undo};
use crate::lessons::{Guide, Lesson};

pub struct Learning {
    pub lesson: &'static Lesson,
    pub guess: Option<usize>,
}

impl App {
    /// The answers would give the lesson's question away.
    pub(super) fn awaits_guess(&self) -> bool {
        self.learning.as_ref().is_some_and(|open| open.guess.is_none() && !open.lesson.is_myth())
    }

    pub(super) fn guide(&self) -> Html {
        let Some(&Learning { lesson, guess }) = self.learning.as_ref() else { return Html::default() };
        let is_changed = self.editor.as_ref().is_some_and(|editor| Some(editor.text()) == lesson.changed_manifest());
        html! { <Guide page={self.page.clone()} {lesson} {guess} {is_changed} /> }
    }

    /// Starts from the lesson's own manifest, so that what it then says is true.
    pub(super) fn change_lesson(&mut self) -> Option<()> {
        let (lesson, editor) = (self.learning.as_ref()?.lesson, self.editor.as_ref()?);
        let (text, change) = (lesson.changed_manifest()?, lesson.change.as_ref()?);
        if [&lesson.manifest, &text].contains(&&editor.text()) {
            editor.replace(&text);
        } else {
            self.store.replace_text(&text, &self.settings());
            self.toast = Some(Toast::with_undo("Your edits were replaced.", Undo::Edit));
        }
        self.is_own_edit = true;
        let line = lesson.manifest[..lesson.manifest.find(&change.from)?].matches('\n').count() as u32 + 1;
        self.page.act.emit(Action::GoTo(line));
        self.page.act.emit(Action::Light(vec![line]));
        Some(())
    }
}
