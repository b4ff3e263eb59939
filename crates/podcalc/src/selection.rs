//! The views that the flags ask for, as Markdown. The terminal's tables are in `text`.

use podcalc_core::{Analysis, Options};
use podcalc_view::export::{self, Summary};
use podcalc_view::{LoadTopic, Offer, Panel, PanelKind, Question, Section, WorkloadId};

use crate::args::Args;

const LOAD_TOPICS: [LoadTopic; 4] = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers, LoadTopic::RightSize];

pub fn markdown(
    analysis: &Analysis,
    args: &Args,
    options: &Options,
    unread_files: &[String],
) -> Result<String, String> {
    let overview = podcalc_view::overview(analysis);
    let in_full = args.in_full(&overview.rows)?;
    let explanations: Vec<_> =
        in_full.iter().filter_map(|index| podcalc_view::explain(analysis, *index, None)).collect();
    let panels = asked_panels(analysis, args, options, &in_full);
    let summary =
        Summary { with_table: args.workload.is_none(), explanations: &explanations, panels: &panels, unread_files };
    Ok(export::markdown_of(analysis, &overview, &summary))
}

/// Those of `--plan` and `--load`. `in_full` are the workloads whose four answers are shown.
pub fn asked_panels(analysis: &Analysis, args: &Args, options: &Options, in_full: &[WorkloadId]) -> Vec<Panel> {
    let mut kinds = Vec::new();
    if options.scenario.new_node.is_some() {
        kinds.push(PanelKind::Capacity);
    }
    if args.load {
        kinds.extend(LOAD_TOPICS.map(PanelKind::Load));
    }
    let workload = if args.workload.is_some() { in_full.first().copied() } else { None };
    let ask =
        |kind| podcalc_view::panel(analysis, &Question { panel: Some(kind), workload, ..Question::default() }, None);
    kinds.into_iter().filter_map(ask).filter_map(with_answers_only).collect()
}

/// Drops what is of use only on the page, and the whole panel if nothing else is in it.
fn with_answers_only(panel: Panel) -> Option<Panel> {
    match panel {
        Panel::Capacity(view) if view.plan.is_none() => None,
        Panel::Load(topic, mut view) => {
            view.sections.retain(has_answer);
            (!view.sections.is_empty()).then_some(Panel::Load(topic, view))
        }
        other => Some(other),
    }
}

/// A section that only asks for more input, or only has sliders, has none.
fn has_answer(section: &Section) -> bool {
    !section.lead.text.is_empty() && !section.offers.iter().any(|offer| matches!(offer, Offer::Command(_)))
}
