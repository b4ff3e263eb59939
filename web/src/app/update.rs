//! What each action does to the page's state.

use podcalc_view::{Baseline, FixRequest};
use wasm_bindgen_futures::spawn_local;

use super::toast::{Toast, Undo};
use super::{Action, App, ButtonEdit};
use crate::export::{self, Delivery, Format};
use crate::json::to_json;
use crate::lessons::Step;
use crate::{file_tabs, files};

impl App {
    /// Whether the page must be drawn again.
    pub(super) fn apply(&mut self, action: Action) -> bool {
        let Some(editor) = &self.editor else { return false };
        if self.ignores(&action) {
            return false;
        }
        match action {
            Action::Edited { replaced } => return self.edited(replaced),
            Action::Answered(reply) => self.replied(reply),
            Action::Slow => self.is_slow = true,
            Action::Saved(saved) => return std::mem::replace(&mut self.saved, saved) != saved,

            Action::SetOptions(options) => {
                self.options = *options;
                self.is_shown_obsolete = true;
                self.ask();
                self.save_settings_soon();
            }
            Action::PinBaseline => {
                self.set_baseline(Some(Baseline::Pinned {
                    text: editor.workloads_text(),
                    options: self.options.clone().into(),
                }));
            }
            Action::SetBaseline(baseline) => self.set_baseline(baseline),
            Action::SetTable(table) => {
                self.table = table;
                self.remember_view();
                self.view_changed();
            }
            Action::ShowMoreRows => {
                self.more_groups += podcalc_view::PAGE_OF_ROWS;
                self.ask();
            }
            Action::ShowMoreSuggestions => {
                self.wants_more_suggestions = true;
                self.ask();
            }
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::ShowWorkload(workload) => self.show_workload(workload, self.tab),
            Action::OpenWorkload(workload, tab) => self.show_workload(Some(workload), tab),
            Action::ShowNode(node) => {
                self.node = Some(node);
                self.view_changed();
            }

            Action::Returned(view) => self.returned(*view),

            Action::ShowFile(index) => self.show_file(index),
            Action::CloseFile(index) => self.close_file(index),
            Action::NewFile => self.new_file(),
            Action::Reset => self.reset(),

            Action::Choose(choice) => self.choose(choice),
            Action::Append(document) => {
                self.button_edit = ButtonEdit::AwaitsAnswer;
                editor.append(&document);
            }
            Action::Fix(request) => self.fix(request),
            Action::FixAtMark { notice, choice } => return self.fix_at_mark(notice, choice),
            Action::Fixed { is_applied } => self.fixed(is_applied),
            Action::AddPool(form) => self.add_pool(&form),
            Action::PoolRefused(problem) => {
                (self.button_edit, self.offers.pool_problem) = (ButtonEdit::Idle, Some(problem));
            }
            Action::OpenFiles(list) => self.spawn(async { Action::FilesRead(files::read(list).await) }),
            Action::FilesRead(Ok(files)) => self.open_files(&files),
            Action::FilesRead(Err(message)) => self.toast = Some(Toast::plain(message)),
            Action::Clear => self.clear(),
            Action::Undo => self.undo(),
            Action::DismissToast => self.toast = None,
            Action::Highlight(lines) => {
                editor.highlight(&lines);
                return false;
            }
            Action::GoToLine(line) => editor.go_to(line),

            Action::ShowLessonList(list) => self.show_lesson_list(list),
            Action::Lesson(action) => self.apply_to_lesson(action),

            Action::ShowShare(is_sharing) => self.is_sharing = is_sharing,
            Action::Export(format) => self.export(format),
            Action::Exported(outcome) => self.exported(outcome),
            Action::LeaveLink => self.host.leave_link(),
            Action::KeepAsDraft => {
                self.store.keep_as_draft();
                self.host.leave_link();
            }
        }
        true
    }

    fn ignores(&self, action: &Action) -> bool {
        match action {
            // While one such edit is under way, the buttons on screen are still those for the text before it.
            Action::Append(_) | Action::Fix(_) | Action::AddPool(_) => {
                self.is_read_only || self.button_edit != ButtonEdit::Idle
            }
            Action::Choose(_) | Action::OpenFiles(_) => self.is_read_only,
            _ => false,
        }
    }

    /// Applies the action that `work` ends with.
    pub(super) fn spawn(&self, work: impl Future<Output = Action> + 'static) {
        let dispatch = self.dispatch.clone();
        spawn_local(async move { dispatch.emit(work.await) });
    }

    /// Whether the page must be drawn again before the answer comes.
    fn edited(&mut self, replaced: bool) -> bool {
        let is_by_visitor = !std::mem::take(&mut self.is_own_edit);
        self.is_shown_obsolete |= replaced;
        if std::mem::take(&mut self.is_opening_edit) {
            self.ask();
            return true;
        }
        if replaced && is_by_visitor {
            self.text_replaced();
            self.node = None;
            // Once the task is on screen, a paste may be the answer to it.
            self.lesson.take_if(|open| open.step == Step::Question);
            self.lesson_list = None;
            self.save_settings_later();
        }
        if file_tabs::is_cluster_open(&self.file_tabs()) {
            self.drop_example_node();
        }
        self.ask();
        let had_error = self.opening_error.take().is_some();
        let had_toast = is_by_visitor && self.toast.take().is_some();
        let is_first_edit = is_by_visitor && !std::mem::replace(&mut self.is_edited, true);
        replaced || is_first_edit || had_error || had_toast
    }

    fn set_baseline(&mut self, baseline: Option<Baseline>) {
        self.baseline = baseline;
        self.ask();
        self.save_settings_soon();
    }

    fn fix(&mut self, request: FixRequest) {
        self.button_edit = ButtonEdit::AwaitsFix;
        let (host, options) = (self.host.clone(), to_json(&self.options));
        self.spawn(async move {
            let is_applied = host.fix(&options, &to_json(&request)).await.is_truthy();
            Action::Fixed { is_applied }
        });
    }

    fn add_pool(&mut self, form: &podcalc_view::PoolForm) {
        (self.button_edit, self.offers.pool_problem) = (ButtonEdit::AwaitsFix, None);
        let (host, options, form) = (self.host.clone(), to_json(&self.options), to_json(form));
        self.spawn(async move {
            let outcome = host.add_pool(&options, &form).await;
            outcome.as_string().map_or(Action::Fixed { is_applied: outcome.is_truthy() }, Action::PoolRefused)
        });
    }

    fn fix_at_mark(&mut self, notice: usize, choice: usize) -> bool {
        let fix = self.latest_overview().and_then(|overview| overview.notices.get(notice)?.fixes.get(choice));
        let Some(&(request, _)) = fix else { return false };
        self.apply(Action::Fix(request))
    }

    fn fixed(&mut self, is_applied: bool) {
        self.button_edit = if is_applied && self.is_waiting { ButtonEdit::AwaitsAnswer } else { ButtonEdit::Idle };
        self.toast = Some(if is_applied {
            Toast::with_undo("The text was changed.", Undo::Edit)
        } else {
            Toast::plain("The text has changed since. Try again.".into())
        });
    }

    fn export(&self, format: &'static Format) {
        let (host, options, question) = (self.host.clone(), to_json(&self.options), to_json(&self.exported_question()));
        self.spawn(async move { Action::Exported(export::run(&host, format, &options, &question).await) });
    }

    fn exported(&mut self, outcome: Result<Delivery, String>) {
        if let Some(message) = export::message(outcome, self.latest_overview(), self.is_stale()) {
            self.toast = Some(Toast::plain(message));
        }
    }
}
