//! The view that the page has open, as Markdown.

use podcalc_core::Analysis;

use super::markdown::document;
use super::summary::{self, Summary, markdown_of};
use super::{answers, comparison, left_out, panels, reported};
use crate::compare::{Comparison, Earlier};
use crate::{Answer, Explanation, LoadTopic, PanelKind, Question, TableSettings};

#[derive(Clone, Copy)]
enum View {
    Breakdown,
    Qos,
    Cgroups,
    Fit,
    Panel(PanelKind),
}

impl View {
    /// As in a link, an unknown name stands for the first view.
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "qos" => Self::Qos,
            "cgroups" => Self::Cgroups,
            "fit" => Self::Fit,
            "quota" => Self::Panel(PanelKind::Quota),
            "nodes" => Self::Panel(PanelKind::Cluster),
            "rollouts" => Self::Panel(PanelKind::Rollouts),
            "capacity" => Self::Panel(PanelKind::Capacity),
            "compare" => Self::Panel(PanelKind::Compare),
            "cpu" => Self::Panel(PanelKind::Load(LoadTopic::Cpu)),
            "memory" => Self::Panel(PanelKind::Load(LoadTopic::Memory)),
            "autoscalers" => Self::Panel(PanelKind::Load(LoadTopic::Autoscalers)),
            "right-size" => Self::Panel(PanelKind::Load(LoadTopic::RightSize)),
            _ => Self::Breakdown,
        }
    }
}

/// What the page shows for `question`. Without a `view`: the table of all workloads and the open one's answers.
///
/// `baseline` is the analysis of the question's baseline.
pub fn markdown(analysis: &Analysis, question: &Question, baseline: Option<&Earlier>) -> String {
    let view = question.view.as_deref().map(View::named);
    match (view, baseline) {
        (None | Some(View::Panel(PanelKind::Compare)), Some(baseline)) => {
            let sides = baseline.sides(analysis);
            comparison::comparison(&sides, &Comparison::new(&sides))
        }
        (None, None) => {
            let answer = crate::answer(analysis, &Question { panel: None, ..question.clone() }, None);
            let summary =
                Summary { with_table: true, explanations: answer.explanation.as_slice(), ..Summary::default() };
            markdown_of(analysis, &answer.overview, &summary)
        }
        (Some(view), _) => open_view(analysis, question, view),
    }
}

fn open_view(analysis: &Analysis, question: &Question, view: View) -> String {
    let panel = if let View::Panel(kind) = view { Some(kind) } else { None };
    let answer = crate::answer(analysis, &Question { panel, ..question.clone() }, None);
    let mut blocks = vec![left_out::in_markdown(analysis, "your YAML", &[])];
    blocks.extend(reported::in_markdown(analysis, answer.explanation.as_slice()));
    if let Some(explanation) = &answer.explanation {
        blocks.extend(answers::heading(explanation));
        blocks.push(answers::cards(explanation));
    }
    blocks.extend(body(analysis, &answer, view, &question.table));
    blocks.extend(summary::closing(&answer.overview));
    document(blocks)
}

fn body(analysis: &Analysis, answer: &Answer, view: View, table: &TableSettings) -> Vec<String> {
    if let Some(panel) = &answer.panel {
        return panels::panel(panel, &answer.overview);
    }
    match (view, &answer.explanation) {
        (View::Panel(_), _) => {
            vec!["### Compare".into(), "There is nothing to compare yet. Pin a baseline, or choose a release.".into()]
        }
        (_, None) => summary::filtered_table(analysis, &answer.overview, table),
        (View::Breakdown, Some(Explanation { breakdown, .. })) => answers::breakdown(breakdown),
        (View::Qos, Some(Explanation { qos, .. })) => answers::qos(qos),
        (View::Cgroups, Some(Explanation { cgroups, .. })) => answers::cgroups(cgroups),
        (View::Fit, Some(Explanation { fit, .. })) => answers::fit(fit),
    }
}
