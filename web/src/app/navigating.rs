//! Moving between views and workloads, so that Back returns, and so that an edit does not switch the workload.

use podcalc_view::{Answer, WorkloadId};

use super::App;
use crate::json::to_json;
use crate::link::OpenView;
use crate::tab::Tab;

pub struct Identity {
    /// `kind/namespace/name`.
    pub name: String,
    /// How many workloads the text had. It is 0 if the text has been replaced since.
    pub among: usize,
}

impl App {
    pub(super) fn show_tab(&mut self, tab: Tab) {
        let before = self.view_for_history();
        self.tab = tab;
        self.navigated(before);
    }

    pub(super) fn show_workload(&mut self, workload: Option<WorkloadId>, tab: Tab) {
        let before = self.view_for_history();
        if self.offered_tabs.contains(&tab) {
            self.tab = tab;
        }
        // The answer brings its name.
        self.identity = None;
        self.workload = workload;
        self.is_shown_obsolete = true;
        self.navigated(before);
    }

    fn navigated(&mut self, before: String) {
        self.host.remember_view(&self.view_for_history(), Some(before));
        self.view_changed();
    }

    /// For a change that Back should not step through, such as a letter in the filter.
    pub(super) fn remember_view(&self) {
        self.host.remember_view(&self.view_for_history(), None);
    }

    fn view_for_history(&self) -> String {
        to_json(&OpenView { baseline: None, ..self.open_view() })
    }

    pub(super) fn returned(&mut self, view: OpenView) {
        let baseline = self.baseline.take();
        self.show(OpenView { baseline, ..view });
        self.is_shown_obsolete = true;
        self.view_changed();
    }

    /// A workload that was open only because it was alone says nothing of what to open in another text.
    pub(super) fn text_replaced(&mut self) {
        (self.more_groups, self.wants_more_suggestions) = (0, false);
        self.identity.take_if(|identity| identity.among == 1);
        match &mut self.identity {
            Some(identity) => identity.among = 0,
            None => self.workload = None,
        }
    }

    /// `answer` is to the latest question.
    pub(super) fn follow_workload(&mut self, answer: &Answer) {
        let is_newly_chosen = self.workload.is_some() && self.identity.is_none();
        let open = answer.open_workload.as_ref();
        self.workload = open.map(|open| open.index);
        self.identity = open.map(|open| Identity { name: open.full_name.clone(), among: answer.overview.workloads });
        if is_newly_chosen {
            self.remember_view();
            self.save_settings_later();
        }
    }
}
