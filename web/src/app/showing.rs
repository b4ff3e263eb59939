//! Which view is open, and what the engine is asked for it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use podcalc_view::{Answer, Id, PanelKind, Question, Row, WorkloadId};

use super::{Action, App, Editing};
use crate::answers::Tab;
use crate::host::{Failure, to_json};
use crate::link::OpenView;
use crate::workload_name;

/// A shorter wait is not worth a sign.
const PATIENCE_MS: u32 = 200;

impl App {
    pub(super) fn show(&mut self, open: OpenView) {
        let offered = Tab::named(&open.view).filter(|tab| self.page.tabs.contains(tab));
        self.tab = offered.or(self.page.tabs.first().copied()).unwrap_or(Tab::Breakdown);
        (self.question.workload, self.question.node) = (open.workload, open.node);
        (self.table, self.baseline) = (open.table, open.baseline);
    }

    pub(super) fn open_view(&self) -> OpenView {
        OpenView {
            view: self.tab.name().into(),
            workload: self.question.workload,
            node: self.question.node.clone(),
            table: self.table.clone(),
            baseline: self.baseline.clone(),
        }
    }

    /// For a link. A baseline that is not on screen stays behind.
    pub(super) fn shared_view(&self) -> OpenView {
        let Question { workload, baseline, .. } = self.exported_question();
        OpenView { workload, baseline, ..self.open_view() }
    }

    pub(super) fn exported_question(&self) -> Question {
        let (view, filter) = (Some(self.tab.name().into()), self.table.filter.clone());
        Question { workload: self.workload_in_latest(), view, filter, ..self.full_question() }
    }

    /// Whether the answer on screen is the last good one, and not that for the text as it is now.
    pub(super) fn is_stale(&self) -> bool {
        self.shown.as_ref().zip(self.latest.as_ref()).is_some_and(|(shown, latest)| !Rc::ptr_eq(shown, latest))
    }

    pub(super) fn latest_rows(&self) -> &[Row] {
        self.latest.as_ref().map_or(&[], |answer| &answer.overview.rows)
    }

    /// A document that an edit broke shifts the workloads after it.
    fn workload_in_latest(&self) -> Option<WorkloadId> {
        let index = self.question.workload?;
        if !self.is_stale() {
            return Some(index);
        }
        let on_screen = self.shown.as_ref()?.overview.rows.get(index.index())?;
        workload_name::find(self.latest_rows(), &workload_name::full(on_screen))
    }

    fn full_question(&self) -> Question {
        let panel = self.tab.panel();
        let baseline = if panel == Some(PanelKind::Compare) { self.baseline.clone() } else { None };
        Question { panel, baseline, ..self.question.clone() }
    }

    pub(super) fn ask(&mut self) {
        let act = self.page.act.clone();
        self.is_waiting = true;
        self.patience.get_or_insert_with(|| Timeout::new(PATIENCE_MS, move || act.emit(Action::Slow)));
        self.page.host.ask(&to_json(&self.page.options), &to_json(&self.full_question()), &self.on_reply);
    }

    pub(super) fn view_changed(&mut self) {
        self.store.set_settings(&self.settings(), false);
        self.ask();
    }

    pub(super) fn replied(&mut self, reply: Result<Box<Answer>, Failure>) {
        if !self.page.host.is_waiting() {
            (self.is_waiting, self.is_slow, self.patience) = (false, false, None);
            if self.editing == Editing::AwaitsAnswer {
                self.editing = Editing::Idle;
            }
        }
        match reply {
            Ok(answer) if self.opens_named_workload(&answer.overview.rows) => self.view_changed(),
            Ok(answer) => self.answered(answer.into()),
            Err(failure) => self.failed(failure),
        }
    }

    /// Only the first answer can tell which workload the element's attribute names.
    fn opens_named_workload(&mut self, rows: &[Row]) -> bool {
        let Some(name) = self.named_workload.take() else { return false };
        self.question.workload = workload_name::find(rows, &name);
        if self.question.workload.is_none() {
            self.link_problem = Some(format!("The text has no workload named {name}."));
        }
        true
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

    /// Nothing is known of the text now, so nothing on screen may describe an older one.
    fn failed(&mut self, failure: Failure) {
        (self.failure, self.latest, self.shown) = (Some(failure), None, None);
        if let Some(editor) = &self.editor {
            editor.mark_notices(&[]);
        }
    }
}
