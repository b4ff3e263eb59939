//! What each action does to the page's state.

use std::rc::Rc;

use podcalc_core::view::{Answer, Baseline};
use yew::Context;

use super::{Action, App, Toast};
use crate::examples::{EXAMPLES, is_disposable};
use crate::host::to_json;
use crate::{export, files};

impl App {
    /// Whether the page must be drawn again.
    pub(super) fn act(&mut self, context: &Context<Self>, action: Action) -> bool {
        let Some(editor) = &self.editor else { return false };
        match action {
            Action::LoadExample(_) | Action::Append(_) | Action::Fix(_) | Action::OpenFiles(_) if self.is_read_only => {
                return false;
            }
            Action::Edited { replaced } => return self.edited(replaced),
            Action::Answered(answer) => {
                if !self.page.host.is_waiting() {
                    (self.is_waiting, self.is_slow, self.patience) = (false, false, None);
                }
                match answer {
                    Ok(answer) => self.answered(answer.into()),
                    Err(failure) => self.failure = Some(failure),
                }
            }
            Action::Slow => self.is_slow = true,
            Action::SetOptions(options) => {
                self.page.options = *options;
                self.is_replaced = true;
                self.ask();
                self.page.host.keep_with(&self.form(self.home), true);
            }
            Action::ShowTab(tab) => {
                self.tab = tab;
                self.ask();
            }
            Action::OpenWorkload(workload, tab) => {
                self.tab = self.page.tabs.iter().copied().find(|offered| *offered == tab).unwrap_or(self.tab);
                return self.act(context, Action::ShowWorkload(Some(workload)));
            }
            Action::Fix(request) => {
                let (host, options) = (self.page.host.clone(), to_json(&self.page.options));
                context.link().send_future(async move {
                    Action::Fixed(host.fix(&options, &to_json(&request)).await.is_truthy())
                });
            }
            Action::Fixed(is_done) => {
                let text = if is_done { "The text was changed." } else { "The text has changed since. Try again." };
                self.toast = Some(Toast { text: text.into(), can_undo: is_done });
            }
            Action::PinBaseline => {
                let pinned = Baseline::Pinned { text: editor.text(), options: self.page.options.clone().into() };
                return self.act(context, Action::SetBaseline(Some(pinned)));
            }
            Action::SetBaseline(baseline) => {
                self.baseline = baseline;
                self.ask();
            }
            Action::ShowWorkload(workload) => {
                self.question.workload = workload;
                self.is_replaced = true;
                self.ask();
            }
            Action::ShowNode(node) => {
                self.question.node = Some(node);
                self.ask();
            }
            Action::LoadExample(index) => {
                let Some(example) = EXAMPLES.get(index) else { return false };
                self.replace_text(example.text, "The example replaced your text.");
                (self.tab, self.question.workload) = (example.tab, example.workload);
            }
            Action::Append(text) => editor.append(&text),
            Action::OpenFiles(list) => context.link().send_future(async { Action::FilesRead(files::read(list).await) }),
            Action::FilesRead(Ok(text)) if is_disposable(&editor.text()) => self.replace_text(&text, ""),
            Action::FilesRead(Ok(text)) => {
                editor.append(&text);
                self.is_own_edit = true;
                self.toast = Some(Toast { text: "Added below your text.".into(), can_undo: true });
            }
            Action::FilesRead(Err(text)) | Action::Tell(text) => self.toast = Some(Toast { text, can_undo: false }),
            Action::Clear => self.replace_text("", "Your text was cleared."),
            Action::Undo => editor.undo(),
            Action::Dismiss => self.toast = None,
            Action::Kept(is_kept) => return std::mem::replace(&mut self.is_unsaved, !is_kept) == is_kept,
            Action::ShowShelf(shelved) => self.shelved = shelved,
            Action::Guess(index) => {
                self.learning.iter_mut().for_each(|open| open.guess = Some(index));
                self.latest.iter().for_each(|answer| editor.mark_notices(&answer.overview.notices));
            }
            Action::ChangeLesson => _ = self.change_lesson(),
            Action::ShowShare(is_sharing) => self.is_sharing = is_sharing,
            Action::Export(format) => export::run(&self.page, format, &self.full_question()),
            Action::LeaveLink { replace_draft } => self.leave_link(replace_draft),
            Action::Light(lines) => {
                editor.light(&lines);
                return false;
            }
            Action::GoTo(line) => {
                editor.go_to(line);
                return false;
            }
        }
        true
    }

    fn edited(&mut self, replaced: bool) -> bool {
        let by_visitor = !std::mem::take(&mut self.is_own_edit);
        self.is_replaced |= replaced;
        if replaced && by_visitor {
            (self.question, self.learning, self.shelved) = Default::default();
        }
        self.ask();
        let had_problem = self.link_problem.take().is_some();
        (by_visitor && self.toast.take().is_some()) || had_problem || replaced
    }

    fn answered(&mut self, answer: Rc<Answer>) {
        let now = &answer.overview;
        let just_broke =
            |shown: &Rc<Answer>| now.errors > shown.overview.errors && now.objects < shown.overview.objects;
        if std::mem::take(&mut self.is_replaced) || !self.shown.as_ref().is_some_and(just_broke) {
            self.shown = Some(answer.clone());
        }
        if let Some(editor) = self.editor.as_ref().filter(|_| !self.awaits_guess()) {
            editor.mark_notices(&now.notices);
        }
        self.failure = None;
        self.latest = Some(answer);
    }

    fn replace_text(&mut self, text: &str, if_something_is_lost: &str) {
        let Some(editor) = &self.editor else { return };
        let old = editor.text();
        self.page.options.scenario = Default::default();
        self.toast = (!is_disposable(&old)).then(|| Toast { text: if_something_is_lost.into(), can_undo: true });
        (self.question, self.learning, self.shelved) = Default::default();
        // The editor reports no change when both are empty.
        self.is_own_edit = !(old.is_empty() && text.is_empty());
        editor.replace(text);
    }
}
