//! The output pane: a lesson or the list of lessons, and the answers.

use podcalc_core::report::Severity;
use podcalc_view::{Answer, Explanation, PanelKind};
use yew::prelude::*;

use super::{Action, App};
use crate::controls::Binding;
use crate::examples::EXAMPLES;
use crate::examples_menu::Choice;
use crate::host::Failure;
use crate::results::{self, Content};
use crate::tabs::Tabs;
use crate::{answers, notices, panels, table, what_ifs};

impl App {
    pub(super) fn output_pane(&self) -> Html {
        let is_stale = self.is_stale();
        html! {
            <section class="output" aria-label="Answers" aria-busy={self.is_waiting.to_string()}>
                if let Some(failure) = &self.failure {
                    <p class="banner bad" role="alert">{ failure_in_words(failure) }</p>
                } else if is_stale {
                    <p class="banner caution" role="status">
                        { self.file_with_error() }{ " has an error, so this is the last good result." }
                    </p>
                }
                if let Some(list) = self.lesson_list {
                    { self.shelf(list) }
                } else {
                    { self.guide() }
                    { self.verdict() }
                    <div class={classes!("results", is_stale.then_some("stale"))} inert={is_stale}>
                        { self.results() }
                    </div>
                }
            </section>
        }
    }

    fn file_with_error(&self) -> String {
        let mut notices = self.latest_overview().into_iter().flat_map(|overview| &overview.notices);
        let error = notices.find(|notice| notice.severity == Severity::Error && notice.rule.is_none());
        let file = error.and_then(|error| error.location.file.as_ref());
        file.map_or("Your YAML".into(), |name| format!("The tab “{name}”"))
    }

    /// It is about the text as it is now, even while the answers are the last good ones.
    fn verdict(&self) -> Html {
        let Some(answer) = self.latest.as_ref().filter(|_| !self.awaits_guess()) else { return Html::default() };
        let on_more = (!self.wants_more_suggestions).then(|| self.on_click(|| Action::ShowMoreSuggestions));
        html! {
            <>
                { notices::view(&answer.overview, &self.offers.on_fix, on_more) }
                { what_ifs::view(&answer.what_ifs, &Binding { value: &self.options, on_change: &self.on_options }) }
            </>
        }
    }

    fn results(&self) -> Html {
        let Some(answer) = &self.shown else { return Html::default() };
        if self.awaits_guess() {
            return Html::default();
        }
        let on_show = self.dispatch.reform(Action::ShowTab);
        let tabs = Tabs { offered: &self.offered_tabs, current: self.tab, on_show };
        let panel = self.tab.panel().map(|kind| self.panel(kind, answer));
        let content = match (&answer.explanation, panel) {
            (Some(explanation), panel) => Content::Workload(self.workload(explanation, answer, &tabs, panel)),
            (None, Some(panel)) => Content::Panel(panel),
            (None, None) => Content::Table(self.table(answer)),
        };
        results::view(results::Props {
            overview: &answer.overview,
            summary: answer.summary.as_ref(),
            reported: &answer.reported,
            tabs: &tabs,
            content,
            on_back: self.on_click(|| Action::ShowWorkload(None)),
            on_example: self.on_click(|| Action::Choose(Choice::Example(&EXAMPLES[0]))),
            on_fix: &self.offers.on_fix,
        })
    }

    fn workload(&self, explanation: &Explanation, answer: &Answer, tabs: &Tabs, panel: Option<Html>) -> Html {
        answers::view(answers::Props {
            explanation,
            overview: self.latest_overview(),
            has_nodes: !answer.overview.node_names.is_empty(),
            tabs,
            panel: panel.unwrap_or_default(),
            options: Binding { value: &self.options, on_change: &self.on_options },
            offers: &self.offers,
            on_show_node: self.dispatch.reform(Action::ShowNode),
        })
    }

    fn panel(&self, kind: PanelKind, answer: &Answer) -> Html {
        panels::view(panels::Props {
            kind,
            answer,
            options: Binding { value: &self.options, on_change: &self.on_options },
            baseline: Binding { value: &self.baseline, on_change: &self.dispatch.reform(Action::SetBaseline) },
            offers: &self.offers,
            on_pin: self.on_click(|| Action::PinBaseline),
            on_open_workload: self.dispatch.reform(|(workload, tab)| Action::OpenWorkload(workload, tab)),
            on_show_node: self.dispatch.reform(Action::ShowNode),
        })
    }

    fn table(&self, answer: &Answer) -> Html {
        let Some(table) = &answer.table else { return Html::default() };
        table::view(table::Props {
            table,
            overview: &answer.overview,
            settings: Binding { value: &self.table, on_change: &self.dispatch.reform(Action::SetTable) },
            on_more: self.on_click(|| Action::ShowMoreRows),
            on_open: &self.on_open_row,
        })
    }
}

/// It promises nothing about storage, because the status line says how long the text lasts.
fn failure_in_words(failure: &Failure) -> String {
    match failure {
        Failure::TooLarge => String::from(
            "This text is too large: the page takes up to 64 MiB. It is still in the editor. \
            Shorten it, or use the podcalc command, which takes up to 1 GiB.",
        ),
        Failure::Other(cause) => format!(
            "The engine could not answer: {cause}. Your text is still in the editor, and the next edit tries again."
        ),
    }
}
