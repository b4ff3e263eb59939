//! What each action does to the page's state.

use podcalc_view::Baseline;
use yew::Context;

use super::{Action, App, Editing, Toast, Undo};
use crate::host::to_json;
use crate::{export, files};

impl App {
    /// Whether the page must be drawn again.
    pub(super) fn act(&mut self, context: &Context<Self>, action: Action) -> bool {
        let Some(editor) = &self.editor else { return false };
        match action {
            Action::Choose(_) | Action::Append(_) | Action::Fix(_) | Action::OpenFiles(_) if self.is_read_only => {
                return false;
            }
            // The button was offered for the text before the last such edit.
            Action::Append(_) | Action::Fix(_) if self.editing != Editing::Idle => return false,
            Action::Edited { replaced } => return self.edited(replaced),
            Action::Answered(reply) => self.replied(reply),
            Action::Slow => self.is_slow = true,
            Action::SetOptions(options) => {
                self.page.options = *options;
                self.is_replaced = true;
                self.ask();
                self.store.set_settings(&self.settings(), true);
            }
            Action::ShowTab(tab) => {
                self.tab = tab;
                self.view_changed();
            }
            Action::OpenWorkload(workload, tab) => {
                self.tab = self.page.tabs.iter().copied().find(|offered| *offered == tab).unwrap_or(self.tab);
                return self.act(context, Action::ShowWorkload(Some(workload)));
            }
            Action::Fix(request) => {
                self.editing = Editing::AwaitsFix;
                let (host, options) = (self.page.host.clone(), to_json(&self.page.options));
                context.link().send_future(async move {
                    Action::Fixed(host.fix(&options, &to_json(&request)).await.is_truthy())
                });
            }
            Action::Fixed(is_done) => {
                self.editing = if is_done && self.is_waiting { Editing::AwaitsAnswer } else { Editing::Idle };
                self.toast = Some(match is_done {
                    true => Toast::with_undo("The text was changed.", Undo::Edit),
                    false => Toast::plain("The text has changed since. Try again.".into()),
                });
            }
            Action::PinBaseline => {
                let pinned = Baseline::Pinned { text: editor.text(), options: self.page.options.clone().into() };
                return self.act(context, Action::SetBaseline(Some(pinned)));
            }
            Action::SetBaseline(baseline) => {
                self.baseline = baseline;
                self.ask();
                self.store.set_settings(&self.settings(), true);
            }
            Action::ShowWorkload(workload) => {
                self.question.workload = workload;
                self.is_replaced = true;
                self.view_changed();
            }
            Action::ShowNode(node) => {
                self.question.node = Some(node);
                self.view_changed();
            }
            Action::SetTable(table) => {
                self.table = table;
                self.store.set_settings(&self.settings(), false);
            }
            Action::Choose(choice) => _ = self.choose(choice),
            Action::Append(text) => {
                self.editing = Editing::AwaitsAnswer;
                editor.append(&text);
            }
            Action::OpenFiles(list) => context.link().send_future(async { Action::FilesRead(files::read(list).await) }),
            Action::FilesRead(Ok(text)) => self.open_file(&text),
            Action::FilesRead(Err(text)) | Action::Tell(text) => self.toast = Some(Toast::plain(text)),
            Action::Clear => self.clear(),
            Action::Undo => _ = self.undo(),
            Action::Dismiss => self.toast = None,
            Action::Saved(saved) => return std::mem::replace(&mut self.saved, saved) != saved,
            Action::ShowShelf(shelved) => self.shelved = shelved,
            Action::Guess(index) => {
                self.learning.iter_mut().for_each(|open| open.guess = Some(index));
                self.latest.iter().for_each(|answer| editor.mark_notices(&answer.overview.notices));
            }
            Action::ChangeLesson => _ = self.change_lesson(),
            Action::ShowShare(is_sharing) => self.is_sharing = is_sharing,
            Action::Export(format) => export::run(&self.page, format, &self.exported_question()),
            Action::Exported(delivery) => {
                let overview = self.latest.as_ref().map(|answer| &answer.overview);
                let Some(message) = export::message(delivery, overview, self.is_stale()) else { return false };
                self.toast = Some(Toast::plain(message));
            }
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
            self.store.set_settings(&self.settings(), false);
        }
        self.ask();
        let had_problem = self.link_problem.take().is_some();
        (by_visitor && self.toast.take().is_some()) || had_problem || replaced
    }
}
