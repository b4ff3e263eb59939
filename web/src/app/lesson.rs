//! The open lesson, and how far the visitor has got with it.

use super::toast::{Toast, Undo};
use super::{Action, App};
use crate::lessons::Lesson;
use crate::notices;

#[derive(Clone, Copy)]
pub struct OpenLesson {
    pub lesson: &'static Lesson,
    /// An index into the lesson's choices.
    pub guess: Option<usize>,
}

impl App {
    /// Until the visitor has guessed, the answers are hidden, because they would give the question away.
    pub(super) fn awaits_guess(&self) -> bool {
        self.lesson.is_some_and(|open| open.guess.is_none() && !open.lesson.is_myth())
    }

    pub(super) fn guess(&mut self, choice: usize) {
        if let Some(open) = &mut self.lesson {
            open.guess = Some(choice);
        }
        if let (Some(editor), Some(answer)) = (&self.editor, &self.latest) {
            editor.mark(&notices::marks(&answer.overview.notices));
        }
    }

    /// Starts from the lesson's own manifest, so that what the lesson then says is true.
    pub(super) fn make_lesson_change(&mut self) {
        let (Some(OpenLesson { lesson, .. }), Some(editor)) = (self.lesson, &self.editor) else { return };
        let Some(changed) = lesson.changed_manifest() else { return };
        let current = editor.text();
        if current == lesson.manifest || current == changed {
            editor.replace(&changed);
        } else {
            self.store.replace_text(&changed, &self.settings());
            self.toast = Some(Toast::with_undo("Your edits were replaced.", Undo::Edit));
        }
        self.is_own_edit = true;
        if let Some(line) = lesson.changed_line() {
            self.dispatch.emit(Action::GoToLine(line));
            self.dispatch.emit(Action::Highlight(vec![line]));
        }
    }
}
