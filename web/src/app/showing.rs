//! Which view is open, and what the engine is asked for it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use podcalc_view::{Answer, OpenWorkload, Overview, PanelKind, Question, WorkloadId};

use super::navigating::Identity;
use super::{Action, App, ButtonEdit};
use crate::host::Failure;
use crate::json::to_json;
use crate::link::OpenView;
use crate::tab::Tab;
use crate::{notices, what_ifs};

/// The page says that it is working only after this long, so that it does not flicker.
const SLOW_MS: u32 = 200;

impl App {
    pub(super) fn show(&mut self, open: OpenView) {
        let named = Tab::named(&open.view).filter(|tab| self.offered_tabs.contains(tab));
        self.tab = named.or(self.offered_tabs.first().copied()).unwrap_or(Tab::Breakdown);
        self.workload = open.workload;
        self.identity = open.workload_name.map(|name| Identity { name, among: 0 });
        self.node = open.node;
        self.table = open.table;
        self.baseline = open.baseline;
    }

    pub(super) fn open_view(&self) -> OpenView {
        let is_alone = self.identity.as_ref().is_some_and(|identity| identity.among == 1);
        OpenView {
            view: self.tab.name().into(),
            workload: self.workload.filter(|_| !is_alone),
            workload_name: self.identity.as_ref().filter(|_| !is_alone).map(|identity| identity.name.clone()),
            node: self.node.clone(),
            table: self.table.clone(),
            baseline: self.baseline.clone(),
        }
    }

    /// For a link. A baseline that is not on screen stays behind.
    pub(super) fn shared_view(&self) -> OpenView {
        let Question { workload, baseline, .. } = self.exported_question();
        let open = self.open_view();
        let workload = open.workload.and(workload);
        OpenView { workload, workload_name: workload.and(open.workload_name.clone()), baseline, ..open }
    }

    pub(super) fn exported_question(&self) -> Question {
        Question { workload: self.workload_in_latest(), view: Some(self.tab.name().into()), ..self.question() }
    }

    fn question(&self) -> Question {
        let panel = self.tab.panel();
        let baseline = if panel == Some(PanelKind::Compare) { self.baseline.clone() } else { None };
        Question {
            workload: self.workload,
            workload_name: self.identity.as_ref().map(|identity| identity.name.clone()),
            workload_count: self.identity.as_ref().map_or(0, |identity| identity.among),
            node: self.node.clone(),
            panel,
            baseline,
            wanted: self.wanted_workload.clone(),
            table: self.table.clone(),
            more_groups: self.more_groups,
            wants_more_suggestions: self.wants_more_suggestions,
            ..Question::default()
        }
    }

    /// Whether the answer on screen is the last good one, and not that for the text as it is now.
    pub(super) fn is_stale(&self) -> bool {
        match (&self.shown, &self.latest) {
            (Some(shown), Some(latest)) => !Rc::ptr_eq(shown, latest),
            _ => false,
        }
    }

    pub(super) fn latest_overview(&self) -> Option<&Overview> {
        Some(&self.latest.as_ref()?.overview)
    }

    /// The latest overview, unless it would give a lesson's question away.
    pub(super) fn visible_overview(&self) -> Option<&Overview> {
        if self.awaits_guess() { None } else { self.latest_overview() }
    }

    /// The open workload is found again by name, because a document that an edit broke shifts those after it.
    fn workload_in_latest(&self) -> Option<WorkloadId> {
        let workload = self.workload?;
        if !self.is_stale() {
            return Some(workload);
        }
        Some(self.open_in_latest()?.index)
    }

    /// `None` if the text as it is now does not have the workload that is on screen.
    pub(super) fn open_in_latest(&self) -> Option<&OpenWorkload> {
        let name = &self.identity.as_ref()?.name;
        self.latest.as_ref()?.open_workload.as_ref().filter(|open| open.full_name == *name)
    }

    pub(super) fn ask(&mut self) {
        self.is_waiting = true;
        if self.slow_timer.is_none() {
            let dispatch = self.dispatch.clone();
            self.slow_timer = Some(Timeout::new(SLOW_MS, move || dispatch.emit(Action::Slow)));
        }
        self.host.ask(&to_json(&self.options), &to_json(&self.question()), &self.listeners.on_reply);
    }

    pub(super) fn view_changed(&mut self) {
        self.save_settings_later();
        self.ask();
    }

    pub(super) fn replied(&mut self, reply: Result<Box<Answer>, Failure>) {
        if !self.host.is_waiting() {
            self.stop_waiting();
        }
        let answer = match reply {
            Ok(answer) => answer,
            Err(failure) => return self.failed(failure),
        };
        if self.wanted_workload.take().is_some() {
            self.opening_error = answer.opening_error.clone().or(self.opening_error.take());
            self.follow_workload(&answer);
        }
        self.answered(answer.into());
    }

    fn stop_waiting(&mut self) {
        self.is_waiting = false;
        self.is_slow = false;
        self.slow_timer = None;
        if self.button_edit == ButtonEdit::AwaitsAnswer {
            self.button_edit = ButtonEdit::Idle;
        }
    }

    fn answered(&mut self, answer: Rc<Answer>) {
        let is_broken = self.shown.as_ref().is_some_and(|shown| has_broken(&shown.overview, &answer.overview));
        if self.is_shown_obsolete || !is_broken {
            // An answer to an earlier question may be about a workload that the visitor has left since.
            if !self.is_waiting {
                self.follow_workload(&answer);
            }
            self.drop_outdated_what_ifs(&answer);
            self.shown = Some(answer.clone());
        }
        self.is_shown_obsolete = false;
        if let Some(editor) = &self.editor
            && !self.awaits_guess()
        {
            editor.mark(&notices::marks(&answer.overview.notices));
        }
        self.failure = None;
        self.latest = Some(answer);
    }

    fn drop_outdated_what_ifs(&mut self, answer: &Answer) {
        let Some(shown) = &self.shown else { return };
        let before = self.options.scenario.clone();
        for what_if in what_ifs::outdated(&shown.what_ifs, &answer.what_ifs) {
            what_if.part.remove_from(&mut self.options.scenario);
        }
        if self.options.scenario != before {
            self.ask();
            self.save_settings_soon();
        }
    }

    /// Nothing is known of the text now, so nothing on screen may describe an older one.
    fn failed(&mut self, failure: Failure) {
        self.failure = Some(failure);
        self.latest = None;
        self.shown = None;
        if let Some(editor) = &self.editor {
            editor.mark(&notices::marks(&[]));
        }
    }
}

/// Whether a new error has kept an object from being read.
fn has_broken(before: &Overview, now: &Overview) -> bool {
    now.errors > before.errors && now.written_objects < before.written_objects
}
